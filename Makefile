# Run `make run` or `make test` as an ordinary user. Each installs what it lacks, and says so first.
export CGO_ENABLED := 0

TEST_FLAGS ?=
BENCH ?= .

PLATFORMS ?= $(foreach system,linux darwin windows,$(system)/amd64 $(system)/arm64)

.PHONY: dist build run test lint fuzz bench tasks

build:
	go build -o bin/burin ./cmd/burin

run: build
	@.ci/need blender
	bin/burin $(ARGS)

# Three packages take nearly all of the time, and they mostly wait for their Blenders.
test:
	@.ci/need blender Xvfb xdotool tmux pgrep sshd python3-venv pytest
	@.ci/judges
	pytest -q -p no:cacheprovider
	go test -p 3 -timeout 18m $(TEST_FLAGS) ./...

# The linter's cache holds absolute paths, so one that another checkout filled gives false findings.
lint:
	GOLANGCI_LINT_CACHE="$(CURDIR)/.tools/lint-cache" golangci-lint run
	ruff check .
	ruff format --check .
	mypy

fuzz:
	@grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z]*' . | while IFS=': ' read -r file _ name; do \
		go test -run '^$$' -fuzz "^$$name$$" -fuzztime $${FUZZTIME:-20s} "$$(dirname "$$file")" || exit 1; \
	done

# Gives the jobs in testdata/tasks to the model that is set up, which may cost money. TASKS picks some by name.
tasks: build
	@.ci/need blender
	go run ./cmd/internal/tasks $(TASKS)

dist:
	.ci/dist $(PLATFORMS)

bench:
	@.ci/need blender Xvfb xdotool tmux pgrep
	go test -p 1 -timeout 60m -run '^$$' -bench '$(BENCH)' ./...
