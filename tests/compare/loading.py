"""Loads reports and writes them again."""

import copy
import json
import os
import random
import unittest

from readers import SCHEMA
from runs import ROOT, WORKLOAD, RunsTest

RELEASED = ROOT / "tests/released"
GROUP = """SHORT Mine
# Miscount A: too many
EVENTSET
A page-faults
B task-clock
C no-such-event
METRICS
Half [faults] 0.5*A
Unknown C/time
Endless A/0
"""
HOSTILE = [b'<b>"x",=1', b"line\nbreak", b"line\\x0abreak", b"\xff", b"\\xff", b"\\x00", "gr\u00f6\u00dfe".encode()]

# These repeat another member, point at one or are sorted, so they cannot change alone. That they
# are loaded shows where a whole report is written again.
BOUND = """
    format version rank rank_count machine.architecture roofs.limits.name roofs.limits.unit roofs.cpus
    findings.path findings.group_id groups.id groups.events.name groups.metrics.name
    groups.metrics.missing.event unavailable.group_id regions.name regions.path regions.group
    regions.group_id regions.too_short regions.threads.rank regions.verdicts.roof
""".split()


def resolve(schema):
    return SCHEMA["$defs"][schema["$ref"].split("/")[-1]] if "$ref" in schema else schema


def members_of(schema, names=()):
    """The names that lead to each plain member of the schema, and that member's own schema."""
    schema = resolve(schema)
    if "items" in schema:
        yield from members_of(schema["items"], names)
    elif "properties" in schema:
        for name, member in schema["properties"].items():
            yield from members_of(member, names + (name,))
    elif "additionalProperties" in schema:
        yield from members_of(schema["additionalProperties"], names + ("*",))
    else:
        yield names, schema


def places_of(node, names, steps=()):
    """The keys and indices of each place in a report that the names lead to, but for nulls."""
    if isinstance(node, list):
        for index, item in enumerate(node):
            yield from places_of(item, names, steps + (index,))
    elif names and isinstance(node, dict):
        for key in node if names[0] == "*" else {names[0]} & node.keys():
            yield from places_of(node[key], names[1:], steps + (key,))
    elif not names and node is not None:
        yield steps


def at(node, steps):
    for step in steps:
        node = node[step]
    return node


def changed(report, steps, value):
    report = copy.deepcopy(report)
    at(report, steps[:-1])[steps[-1]] = value
    return report


def another(value, schema):
    if "enum" in schema:
        return next(each for each in schema["enum"] if each != value)
    if isinstance(value, bool):
        return not value
    return value + "?" if isinstance(value, str) else int(value) + 3


class Loading(RunsTest):
    def write_todays(self):
        """Runs that use every feature; returns the names of their reports."""
        self.run_program(RELEASED / "write", os.environ["RELEASED_PROGRAM"], ".")
        (self.folder / "MINE.txt").write_text(GROUP)
        self.run_program(WORKLOAD, "work", "c100", "gone", "c0", BURETTE_OUTPUT="old1.json")
        self.run_program(WORKLOAD, "work", "c100", "empty", "c0", BURETTE_OUTPUT="old2.json", OMP_X="")
        tags = [word for tag in HOSTILE for word in (tag, "c0")]
        self.run_program(
            WORKLOAD, "work", "c4000", "team", "p2000", "sleep", "s100", "empty", "c0", *tags, "open", "o",
            BURETTE_OUTPUT="rich.json,rich.csv,rich.txt,rich.html", BURETTE_BASELINE="old*.json,absent.json",
            LIKWID_EVENTS="MINE", BURETTE_GROUP_PATH=".", BURETTE_ROOFLINE="1", OMP_NUM_THREADS="2",
            BURETTE_SAMPLE="task-clock", BURETTE_METADATA=b"odd\xff=\\x41\n<",
        )  # fmt: skip
        return ["run", "job", "sampled", "old1", "rich"]

    def with_rare_members(self):
        """What this machine does not write, or not each time."""
        report = self.read_json("rich.json")
        problem = {"reason": "why", "remedy": "what"}
        work = report["regions"][1]
        work["threads"][0].update(name="main", summed_threads=2, coverage=dict(work["coverage"]))
        work["threads"][0]["events"]["page-faults"] = work["events"]["page-faults"] = 5
        work["threads"][0]["coverage"]["page-faults"] = 0.5
        work.update(automatic="construct", waiting_seconds=0.5)
        work["threads"][0]["waiting_seconds"] = 0.5
        report["machine"]["core_kinds"] = [{"pmu": "cpu_atom", "cpus": "0-3"}]
        work["too_short"] = ["page-faults"]
        work["near_floor"] = {"seconds": 0.5, "events": dict.fromkeys(work["events"], 0.25)}
        work["samples"] = {
            "count": 9, "lost": 1, "cut_stacks": 1, "hot_spots": [{"function": "f", "module": "m", "samples": 2}],
            "hot_lines": [{"file": "f.c", "line": 7, "function": "f", "samples": 2}],
            "hot_stacks": [{"frames": ["main", "f"], "samples": 2}],
        }  # fmt: skip
        work["verdicts"] = [
            {"source": "measured", "reason": "why"},
            {"source": "declared", "kind": "memory-bound", "roof": "DP", "is_of_loads": False, "threads": 1,
             "limit": 7, "fraction": 0.5},
        ]  # fmt: skip
        report["regions"][2]["verdicts"] = [{"source": "measured", "reason": "why"}]
        report["regions"][0]["comparison"].update(verdict="unsure", **problem)
        report["findings"] = [
            {"kind": "slower", "path": work["path"], "group_id": work["group_id"], "text": "so", "saving_seconds": 1}
        ]
        report["scheduling"] = {"threads": 2, "running_seconds": 1.5, "queued_seconds": 0.5}
        report["scheduling"].update(probe_seconds=2e-6, calm_probe_seconds=1.5e-6, other_threads_seconds=0.7)
        report["groups"][0]["events"][0].update(
            floor=1, caveat="so", detours=[problem], counted_by=[{"backend": "b", "mode": "m", "path": "p"}]
        )
        report["sampling"].update(mode="user", period_unit="ns", problems=[problem, problem])
        for region in report["regions"]:
            region.setdefault("samples", {"count": 0, "lost": 0, "hot_spots": []})
        shares = ("parallel", "load_balance", "communication", "mean_useful_seconds", "max_useful_seconds")
        report["efficiency"] = {**dict.fromkeys(shares, 0.5), "seconds": 1, "busiest_rank": 1}
        report["roofs"].update(problem)
        report["roofs"]["limits"][0].update(problem)
        return report

    def test_today_s_reports_come_back_whole(self):
        names = self.write_todays()
        for name in names:
            again = ",".join(f"again.{extension}" for extension in ("json", "csv", "txt", "html"))
            self.assertEqual(self.convert(f"{name}.json", again), [])
            self.assertEqual(self.text_of("again.json"), self.text_of(f"{name}.json"))
            if name != "old1":  # The notes about a group's events come in another order.
                self.assertCountEqual(self.text_of("again.csv").splitlines(), self.text_of(f"{name}.csv").splitlines())
        self.assertEqual(self.text_of("again.html"), self.text_of("rich.html"))
        self.assertCountEqual(self.text_of("again.txt").splitlines(), self.text_of("rich.txt").splitlines())

        rare = self.with_rare_members()
        self.assertEqual(self.convert(self.save("rare.json", rare), "again.json"), [])
        self.assertEqual(self.read_json("again.json"), rare)
        real = [self.read_json(f"{name}.json") for name in names]
        unknown = {**dict.fromkeys(rare["efficiency"]), "seconds": 1, "reason": "why", "remedy": "what"}
        self.check_each_member([rare, {**rare, "efficiency": unknown}] + real)
        self.check_damage([rare, self.read_json("job.json")])

    def check_each_member(self, reports):
        """Changes each member that the schema has, and expects to find it changed."""
        trials, pairs = [], []
        for names, schema in members_of(SCHEMA):
            name = ".".join(names)
            places = [(report, steps) for report in reports for steps in places_of(report, names)]
            self.assertTrue(places, f"no report has {name}: add a run with it, or add it to with_rare_members")
            if name in BOUND:
                continue
            # The first two are one region's, and must not get the same source.
            report, steps = places[2 if name == "regions.verdicts.source" else 0]
            value = another(at(report, steps), schema)
            if name == "regions.automatic":
                value = "kernel"
            if "coverage" in names:
                value = 0.125
            pairs += [self.save(f"in{len(trials)}.json", changed(report, steps, value)), f"out{len(trials)}.json"]
            trials.append((name, steps, value))
        self.assertEqual(self.convert(*pairs), [])
        lost = [
            name for number, (name, steps, value) in enumerate(trials)
            if at(json.loads(self.text_of(f"out{number}.json")), steps) != value
        ]  # fmt: skip
        self.assertEqual(lost, [], "src/results/load does not load these")
        self.assertGreater(len(trials), 150)

    def check_damage(self, reports):
        """A damaged report is refused by its place, or else can be compared and written."""
        chance, pairs = random.Random(1), []
        odd = [None, -1, 0, 0.5, 1e300, 2**63, "", "x" * 999, [], {}, [[]], True]
        places = [[steps for names, _ in members_of(SCHEMA) for steps in places_of(each, names)] for each in reports]
        for number in range(300):
            which = chance.randrange(len(reports))
            steps = chance.choice(places[which])
            steps = steps[: chance.choice([len(steps), chance.randint(1, len(steps))])]
            report = changed(reports[which], steps, chance.choice(odd))
            if number % 5 == 0:
                del at(report, steps[:-1])[steps[-1]]
            pairs += [self.save(f"bad{number}.json", report), "d.txt,d.csv,d.html" if number % 4 else "none"]
        failures = self.convert(*pairs, AGAINST=f"old1.json,run.json,{RELEASED}/0.1/job.json")
        self.assertTrue(50 < len(failures) < 280, len(failures))
        for failure in failures:
            self.assertRegex(failure, r"^bad\d+\.json(: [a-z_]+| is no report| has version)")

    def assert_kept(self, old, new, place):
        if isinstance(old, dict):
            for key in old:
                self.assert_kept(old[key], new[key], f"{place}.{key}")
        elif isinstance(old, list):
            self.assertEqual(len(old), len(new), place)
            for index, item in enumerate(old):
                self.assert_kept(item, new[index], f"{place}[{index}]")
        else:
            self.assertEqual(old, new, place)

    def test_released_reports_keep_all_they_say(self):
        paths = [path for path in RELEASED.glob("*/*.json") if "schema" not in path.name]
        self.assertGreaterEqual(len(paths), 3)
        for path in paths:
            self.assertEqual(self.convert(path, "a.json,a.csv,a.txt,a.html", "a.json", "b.json"), [])
            self.assert_kept(json.loads(path.read_text()), self.read_json("a.json"), path.name)
            self.assertEqual(self.text_of("a.json"), self.text_of("b.json"))
            self.assertNotIn("nan", self.text_of("a.txt"))
            self.read_csv("a.csv")

    def test_a_report_as_users_save_it(self):
        report = json.loads((RELEASED / "0.1/run.json").read_text())
        report["later"] = report["regions"][0]["later"] = {"member": [1]}
        saved = "\ufeff" + json.dumps(report, indent="\t", sort_keys=True).replace("\n", "\r\n") + "\r\n\r\n"
        (self.folder / "saved.json").write_bytes(saved.encode())
        self.assertEqual(self.convert("saved.json", "a.json", RELEASED / "0.1/run.json", "b.json"), [])
        self.assertEqual(self.text_of("a.json"), self.text_of("b.json"))

    def test_bad_files_are_refused_with_their_place(self):
        text = (RELEASED / "0.1/run.json").read_text()
        report = json.loads(text)
        files = {
            "cut.json": ("\n".join(text.splitlines()[:3]), "cut.json:3:"),
            "empty.json": ("", "empty.json:1:"),
            "table.json": ("host,group_id\n", "table.json:1:"),
            "deep.json": ("[" * 100000, "deep.json:1:"),
            "trace.json": ('{"traceEvents": []}', "trace.json is no report"),
            "list.json": ("[]", "list.json is no report"),
            "later.json": (json.dumps({**report, "version": 2}), "later.json has version 2"),
            "type.json": (json.dumps(changed(report, ("regions", 2, "calls"), "2")), "regions[2].calls is not a"),
            "tree.json": (json.dumps(changed(report, ("regions", 2, "path", 0), "x")), "regions[2].path does not"),
            "id.json": (json.dumps(changed(report, ("regions", 1, "group_id"), 4)), "regions[1].group_id is"),
            "huge.json": ("", "huge.json is larger than 256 MiB"),
        }
        for name, (content, _) in files.items():
            (self.folder / name).write_text(content)
        os.truncate(self.folder / "huge.json", 1 << 40)
        os.mkfifo(self.folder / "pipe")
        files.update({"pipe": ("", "not a regular file"), ".": ("", "not a regular file")})
        for name, (_, expected) in files.items():
            (failure,) = self.convert(name, "out.json")
            self.assertIn(expected, failure)
            self.assertFalse(failure.endswith("; "), f"no remedy: {failure}")
        self.assertIn("No such file", self.convert("absent.json", "out.json")[0])
        self.assertNotIn("out.json", self.files())


unittest.main()
