"""analyze, with an engine that follows a script."""

import json
import os
import signal
import subprocess
import unittest

from harness import INSTRUMENTED, PGNQ, CliTest
from processes import ENGINE, is_running, wait_until

GREETING = """id name Script 1.0
option name Threads type spin default 2 min 1 max 8
option name Play Style type combo default Solid var Solid var Very Risky
option name Clear Hash type button
option name Table Path type string default <empty>
option name UCI_AnalyseMode type check default false"""
GAME = "1. e4 e5 2. Nf3 Nc6 *\n"
# For each position of GAME, a line that differs from what was played.
LINES = ["d2d4 d7d5", "c7c5 g1f3", "f1c4", "d7d6 d2d4", "f1b5"]


def searches(*scores, lines=LINES):
    """The scores are centipawns for White."""
    return [
        f"info depth 1 score cp {score * (-1) ** ply} pv {line}\nbestmove {line.split()[0]}"
        for ply, (score, line) in enumerate(zip(scores, lines))
    ]


class Scripted(CliTest):
    def script(self, **script):
        script = {"greeting": GREETING, "searches": searches(0, 0, 0, 0, 0), **script}
        self.write("script.json", json.dumps(script))
        for name in ("commands", "faults", "processes", "hung"):
            self.write(f"{name}.log", "")

    def log(self, name):
        return (self.folder / f"{name}.log").read_text().splitlines()

    def analyze(self, *args, stdin=GAME, **how):
        options = ("--engine", ENGINE, "-j1", "--width", 0)
        return self.run_pgnq("analyze", *options, *args, stdin=stdin, **how)

    def moves(self, text=GAME):
        return self.analyze("--strip", "tags", stdin=text).stdout.decode().strip()

    def assert_no_engine_is_left(self):
        self.assertTrue(self.log("processes"))
        wait_until(lambda: not any(map(is_running, self.log("processes"))))


class Marks(Scripted):
    def test_writes_evals_marks_lines_and_tags(self):
        self.script(searches=searches(20, 20, 80, -40, 140))
        output = self.analyze("--depth", 7).stdout.decode()
        self.assertEqual(
            output.split("\n\n")[1],
            "1. e4 {[%eval 0.20]} "
            "1... e5 $6 {[%eval 0.80] [%pgnq inaccuracy]} (1... c5 2. Nf3 {[%pgnq line]}) "
            "2. Nf3 $2 {[%eval -0.40] [%pgnq mistake]} (2. Bc4 {[%pgnq line]}) "
            "2... Nc6 $4 {[%eval 1.40] [%pgnq blunder]} (2... d6 3. d4 {[%pgnq line]}) *",
        )
        # White loses 0 and 10.99 points, and Black 5.47 and 16.29.
        self.assertIn(
            '[WhiteAccuracy "70.7"]\n[BlackAccuracy "58.2"]\n[WhiteACPL "60"]\n[BlackACPL "120"]\n'
            '[AnalysisEngine "Script 1.0"]\n[AnalysisLimit "depth 7"]\n',
            output,
        )
        fields = ("--no-header", "--fields", "white_accuracy,black_accuracy,white_acpl,black_acpl")
        self.assertEqual(self.output("export", *fields, stdin=output), "70.7,58.2,60,120\n")

    def test_marks_start_at_their_thresholds_and_agree_with_win_loss(self):
        for loss, nag in ((54, None), (55, 6), (109, 6), (110, 2), (166, 2), (167, 4)):
            self.script(searches=searches(0, 15 - loss))
            analysed = self.analyze(stdin="1. e4 *").stdout
            fields = ("--to", "jsonl", "--fields", "nag,win_loss")
            [row] = self.objects("export", *fields, stdin=analysed)
            self.assertEqual(row["nag"], nag)
            if nag:
                self.assertEqual(row["win_loss"] // 5, {6: 1, 2: 2, 4: 3}[nag])
            self.assertNotIn(b"BlackAccuracy", analysed)

    def test_games_of_a_database_are_analysed_as_their_pgn_is(self):
        self.script(searches=searches(20, 20, 80, -40, 140) * 3)
        self.write("a.pgn", "".join(f'[White "{name}"]\n\n{GAME}\n' for name in "ABC"))
        self.run_pgnq("index", "a.pgn", "-o", "a.pgnq")
        wanted = self.analyze("a.pgn").stdout
        self.assertEqual(wanted.count(b"blunder"), 3)
        self.assertEqual(self.analyze("a.pgnq").stdout, wanted)

    def test_the_engines_own_move_is_not_marked(self):
        self.script(searches=searches(0, -300, lines=["e2e4", "e7e5"]))
        self.assertEqual(self.moves("1. e4 *"), "1. e4 {[%eval -3.00]} *")

    def test_a_second_run_replaces_marks_and_keeps_what_people_wrote(self):
        text = (
            "{Start} 1. e4 $1 {Best [%eval 9.0] by test [%clk 0:01:00]} 1... e5 $4 "
            "(1... d5 {[%eval 0.5]}) {After} 2. Nf3 {[%eval 7]} 2... Nc6 $14 *"
        )
        self.script(searches=searches(0, 0, 200, 0, 60))
        first = self.analyze(stdin=text).stdout
        self.assertEqual(self.analyze(stdin=first).stdout, first)
        self.assertIn(b"e5 $4 {[%eval 2.00]} (1... d5 {[%eval 0.5]}) {After} (1... c5", first)
        self.script()
        self.assertEqual(self.analyze(stdin=first).stdout, self.analyze(stdin=text).stdout)
        self.assertEqual(
            self.moves(first),
            "{Start} 1. e4 $1 {[%eval 0.00] Best by test [%clk 0:01:00]} "
            "1... e5 $4 {[%eval 0.00]} (1... d5 {[%eval 0.5]}) {After} "
            "2. Nf3 {[%eval 0.00]} 2... Nc6 $14 {[%eval 0.00]} *",
        )

    def test_a_line_that_someone_added_to_stays(self):
        self.script(searches=searches(0, 0, 200, 200, 200))
        first = self.moves()
        for old, new in (("c5", "c5 $1"), ("line]}", "line]} 2... d6"), ("line]", "line] Yes")):
            self.script(searches=searches(0, 0, 200, 200, 200))
            edited = first.replace(old, new)
            self.assertEqual(self.moves(edited), edited)
            self.script()
            self.assertIn(new, self.moves(edited))

    def test_invalid_and_empty_games_pass_through(self):
        self.script()
        done = self.analyze(stdin="1. e4   e4 *\n\n" + '[Event "Forfeit"]\n\n1-0\n')
        self.assertIn(b"1. e4   e4 *", done.stdout)
        self.assertIn(b"Forfeit", done.stdout)
        self.assertIn(b"1 invalid game passed through unanalysed", done.stderr)
        self.assertEqual(self.log("processes"), [])


class Protocol(Scripted):
    def test_the_conversation(self):
        self.script(greeting=GREETING + "\nregistration error")
        options = ("--option", "play style=very risky", "--option", "Table Path=")
        self.analyze("--movetime", 5, *options, stdin="1. e4 *\n\n1. e4 *\n")
        game = ["setoption name Clear Hash", "ucinewgame", "isready"]
        game += ["position startpos moves e2e4", "go movetime 5"]
        game += ["position startpos", "go movetime 5"]
        start = [
            "uci",
            "register later",
            "setoption name Threads value 1",
            "setoption name UCI_AnalyseMode value true",
            "setoption name Play Style value Very Risky",
            "setoption name Table Path value <empty>",
            "isready",
        ]
        self.assertEqual(self.log("commands"), start + game + game + ["quit"])
        self.assert_no_engine_is_left()

    def test_any_line_end_and_unknown_words(self):
        loose = "hello\r\n\t joho  info odd score  cp -7 pv e7e5\rjoho bestmove e7e5 ponder g1f3"
        self.script(searches=searches(0) + [loose])
        self.assertEqual(self.moves("1. e4 *"), "1. e4 {[%eval 0.07]} *")

    def test_a_null_move_is_not_sent(self):
        self.script(searches=["info score cp 0\nbestmove a2a3", "info score cp 0\nbestmove a7a6"])
        self.moves("1. e4 -- 2. d4 *")
        fen = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 1 2"
        self.assertIn(f"position fen {fen} moves d2d4", self.log("commands"))

    def test_a_forced_move_needs_no_score(self):
        fen = "rnbqkbnr/ppppp1pp/8/5p2/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2"
        fault = "say('bestmove g7g6' if count_faults() == 1 else %r)"
        answer = "info score cp 5\nbestmove h5h4"
        self.script(searches=searches(9, lines=["d1h5"]), on="go", fault=fault % answer, times=2)
        self.assertIn("Qh5+ {[%eval 0.05]}", self.moves(f'[FEN "{fen}"]\n\n2. Qh5+ *'))

    def test_chess960_needs_an_engine_that_plays_it(self):
        self.script()
        text = '[Variant "Chess960"]\n[FEN "rk6/8/8/8/8/8/8/RK6 w Aa - 0 1"]\n\n1. O-O-O *'
        self.assertIn(b"does not play Chess960", self.analyze(stdin=text, status=1).stderr)

    def test_bad_options_are_refused(self):
        self.script()
        for args, message in (
            (("--option", "Treads=2"), "no option Treads; did you mean Threads?"),
            (("--option", "Threads=9"), "Threads takes a whole number from 1 to 8"),
            (("--option", "Play Style=Wild"), "Play Style takes Solid or Very Risky"),
            (("--option", "Table Path=a\nquit"), "cannot hold a line end"),
            (("--option", "UCI_Chess960=true"), "is set for each game"),
            (("--nodes", 1, "--depth", 1), "only one of"),
            (("--engine", "./absent"), "./absent does not exist"),
            (("--engine", "true; true"), "is not on PATH"),
        ):
            self.assertIn(message, self.analyze(*args, status=2).stderr.decode())

    @unittest.skipIf(INSTRUMENTED, "an emulator hides why a program did not start")
    def test_a_file_that_is_no_program_is_refused(self):
        self.script()
        done = self.analyze("--engine", "./script.json", status=2)
        self.assertIn(b"cannot run: Permission denied", done.stderr)

    def test_copy_protection_ends_the_run(self):
        self.script(greeting="copyprotection checking\ncopyprotection error")
        self.assertIn(b"copy protection", self.analyze(status=2).stderr)


class Faults(Scripted):
    def test_one_fault_changes_nothing(self):
        self.script()
        wanted = self.analyze().stdout
        for command in ("ucinewgame", "go"):
            self.script(on=command, fault="sys.exit(3)", times=1)
            done = self.analyze()
            self.assertEqual((done.stdout, done.stderr), (wanted, b""))

    def test_two_faults_cost_that_game_alone(self):
        self.script()
        wanted = self.run_pgnq("clean", stdin=GAME).stdout + self.analyze().stdout
        for fault, message in (
            ("sys.exit('no \\x1b net')", 'ended with status 1, after saying "no \\x1B net"'),
            ("os.kill(os.getpid(), 9)", "was killed by signal 9"),
            ("say('info score cp 1\\nbestmove e2e5')", 'chose "e2e5", which is no legal move'),
            ("say('info score cp 0\\nbestmove 0000')", 'chose "0000", which is no legal move'),
            ("say('bestmove f1b5')", "gave no score"),
            ("say('info score cp lots')", 'sent "lots" as a score'),
            ("say('x' * 2_000_000)", "sent a line of more than 1 MiB"),
        ):
            self.script(on="go", fault=fault, times=2)
            done = self.analyze(stdin=GAME + "\n" + GAME, status=1)
            self.assertEqual(done.stdout, wanted)
            self.assertIn(f"is not analysed: the engine {message}\n", done.stderr.decode())
            self.assertRegex(done.stderr.decode(), r"^\S+:1:1: game 1 ")
            self.assertEqual(len(self.log("processes")), 3)

    def test_silence_and_endless_talk_run_out_of_time(self):
        endless = "for n in range(10**9): say(f'info nodes {n} score cp 0')"
        for fault in ("hang()", endless):
            self.script(on="go", fault=f"sys.exit() if count_faults() == 1 else exec({fault!r})")
            done = self.analyze("--timeout", 1, "--nodes", 10, status=1)
            self.assertIn(b"the engine sent no bestmove within 1 s", done.stderr)
            self.assert_no_engine_is_left()

    def test_an_engine_that_cannot_start_ends_the_run_with_all_that_it_said(self):
        lines = [f"ERROR: line {n} of why the network is missing" for n in range(20)]
        by_info = "\n".join("info string " + line for line in lines)
        plain = "\n".join(lines)
        for command, fault, what, starts in (
            ("uci", f"sys.exit({plain!r})", "ended with status 1", 1),
            ("isready", f"say('error ' + {plain!r})", "gave up", 1),
            ("go", f"say({by_info!r}); sys.exit(1)", "ended with status 1", 3),
            ("go", f"say('error ' + {plain!r})", "gave up", 3),
        ):
            self.script(on=command, fault=fault)
            done = self.analyze(stdin=(GAME + "\n") * 9, status=2)
            self.assertIn(f"the engine {what}, after saying".encode(), done.stderr)
            self.assertIn(" | ".join(lines).encode(), done.stderr)
            self.assertEqual((done.stdout, len(self.log("processes"))), (b"", starts))

    def test_no_engine_outlives_pgnq(self):
        self.write("a.pgn", f'[Event "A"]\n\n{GAME}\n' * 4)
        self.run_pgnq("index", "a.pgn", "-o", "a.pgnq")
        for number, source in ((signal.SIGTERM, "a.pgn"), (signal.SIGKILL, "a.pgnq")):
            self.script(on="go", fault="hang()")
            command = [PGNQ, "analyze", "--engine", ENGINE, "-j2", source]
            with subprocess.Popen(command, cwd=self.folder, env=self.env) as process:
                wait_until(lambda: len(self.log("hung")) == 2)
                os.kill(process.pid, number)
            self.assertEqual(len(self.log("processes")), 4)
            self.assert_no_engine_is_left()
