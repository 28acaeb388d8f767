package config

import (
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"burin/agent/provider"
)

func oneOf[T ~string](choices []T) func(string) error {
	return func(text string) error {
		if slices.Contains(choices, T(strings.ToLower(text))) {
			return nil
		}
		names := make([]string, len(choices))
		for i, choice := range choices {
			names[i] = string(choice)
		}
		return fmt.Errorf("%q is not one of %s", text, strings.Join(names, ", "))
	}
}

// CheckProvider refuses a name that no provider has.
func CheckProvider(text string) error {
	names := []string{provider.Custom.Name}
	for _, p := range provider.Providers {
		names = append(names, p.Name)
	}
	return oneOf(names)(text)
}

// CheckURL refuses what is not the URL of a web service.
func CheckURL(text string) error {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return errors.New("it must be a URL such as http://localhost:8080/v1")
	}
	return nil
}

func checkCount(text string) error {
	if count, err := strconv.Atoi(text); err != nil || count < 1 {
		return fmt.Errorf("%q is not a whole number above 0", text)
	}
	return nil
}

func checkAmount(text string) error {
	amount, err := strconv.ParseFloat(text, 64)
	if err != nil || amount < 0 || math.IsNaN(amount) {
		return fmt.Errorf("%q is not a number such as 0.5", text)
	}
	return nil
}

func checkDuration(text string) error {
	if duration, err := time.ParseDuration(text); err != nil || duration <= 0 {
		return fmt.Errorf(`%q is not a time such as "90s" or "10m"`, text)
	}
	return nil
}
