package windows

import (
	"os"
	"strings"

	. "burin/blenderlink/blendertest"
)

const precious = `Données\Précieux.txt`

// spellings are Python expressions for the precious file.
var spellings = []string{
	`work + '\\Données\\Précieux.txt'`,
	`work.replace('\\', '/') + '/Données/Précieux.txt'`,
	`(work + '\\Données\\Précieux.txt').upper()`,
	`work.lower() + '\\absent\\..\\données/précieux.txt'`,
	`'\\\\?\\' + work + '\\Données\\Précieux.txt'`,
	`work[2:] + '\\Données\\Précieux.txt'`,
	`work + '\\Données\\Précieux.txt.'`,
}

func guardAsks(u *user) {
	u.write(precious, "old")
	for _, path := range spellings {
		for _, deed := range []string{"open(PATH, 'w')", "os.remove(PATH)"} {
			output := u.burin(1, u.script(strings.ReplaceAll(deed, "PATH", path))...)
			Contains(u, output, "declined", strings.ReplaceAll(u.path(precious), `\`, `\\`)) // as JSON has it
			Equal(u, u.read(precious), "old")
		}
	}
	u.burin(0, u.script("open('NUL', 'w').write('nothing')")...)
}

func guardPutsBack(u *user) {
	const path, shouted = `(work + '\\Données\\Précieux.txt')`, `(work + '\\DONNÉES\\PRÉCIEUX.TXT')`
	for _, deed := range []string{
		"left_open = open(" + shouted + ", 'w'); left_open.write('new')",
		"os.remove(" + shouted + ")",
		"os.remove(" + path + "); open(" + shouted + ", 'w').close()",
		"import shutil; shutil.rmtree(work + '/Données'); os.mkdir(work + '/DONNÉES')\n" +
			"open(" + shouted + ", 'w').close()",
		"os.rename(" + shouted + ", work + '/Données/moved.txt')",
	} {
		u.write(precious, "old")
		output := u.burin(1, u.script(deed+"\n1/0", "--yes")...)
		Contains(u, output, "ZeroDivisionError")
		entries, _ := os.ReadDir(u.path("Données"))
		if u.read(precious) != "old" || len(entries) != 1 {
			u.Errorf("after %s\nthe file is %q and its folder holds %v\n%s", deed, u.read(precious), entries, output)
		}
	}
	u.burin(0, u.script("kit.add('cube'); open("+shouted+", 'w').close()", "--yes")...)
	u.burin(0, "undo")
	u.burin(0, "undo", "--files")
	Equal(u, u.read(precious), "old")
}
