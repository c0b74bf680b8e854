"""Each file of testdata/cases reads as expected.json says. The labels are model-labelled."""

import json

from harness import TESTDATA, CliTest

CASES = TESTDATA / "cases"


class Cases(CliTest):
    def test_every_case_reads_as_expected(self):
        cases = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
        paths = sorted(CASES.glob("*.pgn"))
        self.assertEqual({path.stem for path in paths}, set(cases))
        tags = {tag for case in cases.values() for game in case["games"] for tag in game["tags"]}
        fields = ",".join(["file", "valid", "plies", "fen", "ending", *sorted(tags)])
        rows = self.objects("export", "--to=jsonl", "--invalid=keep", "--fields", fields, *paths)
        for path in paths:
            with self.subTest(path.stem):
                games = [row for row in rows if row["file"] == str(path)]
                self.assertEqual(len(games), len(cases[path.stem]["games"]))
                for game, expected in zip(games, cases[path.stem]["games"]):
                    expected.update(expected.pop("tags"))
                    self.assertEqual({name: game[name] for name in expected}, expected)
