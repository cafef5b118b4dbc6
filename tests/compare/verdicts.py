"""Compares runs: real ones, and copies of one whose figures are set, so that the truth is known."""

import copy
import itertools
import json
import math
import os
import shlex
import statistics
import unittest

from runs import ROOT, WORKLOAD, RunsTest

RELEASED = ROOT / "tests/released/0.1"
STEADY = [0.99, 1, 1.01, 1, 1]
NOISY = [1, 1.5, 2.5, 1.2, 2]
PIDS = itertools.count()


def made_up(seconds, cpu=None, instructions=None, calls=1, fastest=None, stddev=0, threads=1, queued=None, mode="user"):
    """A run of one region. Unless it is told, all time off the CPU was spent in the queue."""
    report = json.loads((RELEASED / "run.json").read_text())
    cpu_ns = None if cpu is None else 1e9 * cpu
    events = {"task-clock": cpu_ns, "instructions": instructions}
    how = [{"backend": "perf_event", "mode": mode, "path": "rdpmc"}]
    event = {"unit": "", "scope": "thread", "is_level": False, "counted_by": how, "detours": []}
    row = {"rank": 0, "thread": 0, "cpu": 0, "calls": calls, "seconds": seconds, "events": events, "metrics": {}}
    mean = seconds / calls
    report["groups"][0].update(events=[{"name": name, **event} for name in events], metrics=[])
    report["regions"] = [
        {"name": "work", "path": ["work"], "group_id": 0, "share": 1, "calls": calls, "seconds": seconds,
         "events": events, "too_short": [], "threads": [row] * threads,
         "call_seconds": {"min": fastest or mean, "max": 2 * mean, "mean": mean, "stddev": stddev}}
    ]  # fmt: skip
    queued = max(0, seconds * threads - (cpu or math.inf)) if queued is None else queued
    report.update(
        seconds=seconds, thread_count=threads, unavailable=[], metadata={"start_time": "", "pid": str(next(PIDS))},
        scheduling={"threads": threads, "running_seconds": cpu or seconds, "queued_seconds": queued},
    )  # fmt: skip
    return report


def probed(seconds, best, probe, calm=1, calls=1000):
    """One whose probes took so many times as long as on a calm core. `best` is the calls times the fastest."""
    report = made_up(seconds, seconds, calls=calls, fastest=best / calls)
    report["scheduling"].update(probe_seconds=2e-6 * probe, calm_probe_seconds=2e-6 * calm)
    return report


class MadeUp(RunsTest):
    def judge(self, baseline, run):
        names = [self.save(f"base{number}.json", each) for number, each in enumerate(baseline)]
        self.assertEqual(self.convert(self.save("run.json", run), "out.json", AGAINST=",".join(names)), [])
        return self.read_json("out.json")["regions"][0]["comparison"]

    def check(self, baseline, run, verdict, detail):
        """`detail` is the figure, or for an unsure verdict a part of its reason."""
        found = self.judge(baseline, run)
        self.assertEqual(found["verdict"], verdict, found)
        self.assertIn(detail, found["reason"] if verdict == "unsure" else [found["figure"]])
        self.assertEqual(bool(found.get("remedy")), verdict == "unsure")

    def test_the_interval_is_the_manual_s(self):
        times = [10, 11, 12, 10.5, 11.5]
        found = self.judge([made_up(each) for each in times], made_up(15))
        ratio = 15 / statistics.geometric_mean(times)
        half = math.hypot(2.776 * statistics.stdev(map(math.log, times)) * math.sqrt(1 + 1 / 5), 0.05)
        expected = {"ratio": ratio, "low": ratio / math.exp(half), "high": ratio * math.exp(half), "runs": 5}
        for name, value in expected.items():
            self.assertAlmostEqual(found[name], value, places=5)

    def test_steady_time_decides(self):
        baseline = [made_up(each, each, 1e9) for each in STEADY]
        self.check(baseline, made_up(1.1, 1.1, 1e9), "slower", "seconds")
        self.check(baseline, made_up(0.9, 0.9, 1.5e9), "faster", "seconds")
        self.check(baseline, made_up(1.02, 1.02, 1e9), "same", "seconds")
        self.check(baseline, made_up(1, 1, 1.5e9), "same", "seconds")

    def test_instructions_show_what_time_is_too_coarse_for(self):
        baseline = [made_up(each, each, 1e9) for each in STEADY]
        self.check(baseline, made_up(1.02, 1.02, 1.02e9), "slower", "instructions")
        self.check(baseline, made_up(1.02, 1.02, 1.02e9, mode="user+kernel"), "same", "seconds")

    def test_noisy_time_gives_way(self):
        baseline = [made_up(each, 1) for each in NOISY]
        self.check(baseline, made_up(2.4, 1), "same", "cpu_seconds")
        self.check(baseline, made_up(1.25, 1.25), "slower", "cpu_seconds")
        self.check([made_up(each, each, 1e9) for each in NOISY], made_up(2, 2, 1e9), "same", "instructions")
        self.check([made_up(each) for each in NOISY], made_up(2), "unsure", "differ too much")

    def test_a_busy_machine_is_told_from_a_wait(self):
        baseline = [made_up(each, each) for each in STEADY]
        self.check(baseline, made_up(2, 1), "same", "cpu_seconds")
        self.check(baseline, made_up(2, 1, queued=0.001), "slower", "seconds")
        self.check([made_up(2 * each, each) for each in STEADY], made_up(1, 1), "same", "cpu_seconds")
        unknown = made_up(2, 1)
        del unknown["scheduling"]
        self.check(baseline, unknown, "unsure", "wait for a CPU")

    def test_a_core_of_another_speed_is_no_change(self):
        def on_core(slowness, report):
            report["scheduling"]["probe_seconds"] = 2e-6 * slowness
            return report

        baseline = [on_core(each, made_up(each, each)) for each in STEADY]
        self.check(baseline, on_core(1.8, made_up(1.7, 1.7)), "unsure", "the core ran at another speed")
        self.check(baseline, on_core(0.6, made_up(0.65, 0.65)), "unsure", "the core ran at another speed")
        self.check(baseline, on_core(1.25, made_up(1.7, 1.7)), "unsure", "the core ran at another speed")
        self.check(baseline, on_core(1, made_up(1.7, 1.7)), "slower", "seconds")
        self.check(baseline, on_core(1.8, made_up(3.5, 3.5)), "slower", "seconds")
        self.check(baseline, on_core(1.8, made_up(0.8, 0.8)), "faster", "seconds")
        counted = [on_core(1, made_up(each, each, 1e9)) for each in STEADY]
        self.check(counted, on_core(1.8, made_up(1.7, 1.7, 1e9)), "same", "instructions")
        asleep = [on_core(1, made_up(each, 0.01, queued=0)) for each in STEADY]
        self.check(asleep, on_core(1.8, made_up(1.3, 0.01, queued=0)), "slower", "seconds")

    def test_the_fastest_call_decides_if_the_core_was_ever_calm(self):
        def shared(part, work=1):
            """A neighbour, there for that part of the run, makes calls 2.2 times as long and probes 1.6."""
            seconds, is_always = work * (1 + 1.2 * part), part == 1
            report = made_up(seconds, seconds, calls=1000, fastest=work * (0.0022 if is_always else 0.001))
            report["scheduling"].update(
                probe_seconds=2e-6 / (1 - part + part / 1.6), calm_probe_seconds=2e-6 * (1.6 if is_always else 1)
            )
            return report

        for parts in [0.3, 0.9, 0.5, 0.7, 0.4], [0.3, 0.9, 1, 0.7, 0.4]:
            baseline = [shared(each) for each in parts]
            self.check(baseline, shared(0.1, 1.25), "slower", "best_seconds")
            self.check(baseline, shared(0.9, 1.25), "slower", "best_seconds")
            self.check(baseline, shared(0.9, 0.8), "faster", "best_seconds")
            found = self.judge(baseline, shared(0.5, 1.25))
            self.assertEqual([round(found[name], 6) for name in ("baseline", "value", "ratio")], [1, 1.25, 1.25])
            for part in 0, 0.95, 1:
                self.check(baseline, shared(part), "unsure", "")
        self.check([shared(1) for _ in STEADY], shared(0.5), "unsure", "")
        # A neighbour on a helper's core shows in no probe, so a slow baseline run is not left out.
        team = [shared(each) for each in (0.3, 0.9, 1, 0.7, 0.4, 0.5)]
        team[5]["regions"][0]["call_seconds"]["min"] *= 1.3
        self.check(team[:5], team[5], "slower", "best_seconds")
        for each in team:
            each["scheduling"].update(threads=2, other_threads_seconds=each["seconds"])
        self.check(team[:5], team[5], "unsure", "")
        # Runs that differ on a calm core do so for a reason of their own, which the next may share.
        self.check([shared(0, each) for each in (1, 1, 1, 1, 1.3)], shared(0, 1.3), "unsure", "differ too much")

    def test_work_that_is_spread_otherwise_over_calls_is_no_change(self):
        baseline = [made_up(each, 1, calls=100, fastest=0.0082) for each in NOISY]
        self.check(baseline, made_up(1.5, 1, calls=100, fastest=0.01), "unsure", "only some of its calls")
        probes = 1.2, 1.25, 1.5, 1.3, 1.4
        uneven = [probed(each, each / 1.45, probe) for each, probe in zip(STEADY, probes)]
        even = [probed(each, each / 1.02, probe) for each, probe in zip(STEADY, probes)]
        for probe in 1.02, 1.3, 1.6:
            self.assertIn(self.judge(uneven, probed(1, 1 / 1.02, probe))["verdict"], ["same", "unsure"])
            self.assertIn(self.judge(even, probed(1, 1 / 1.45, probe))["verdict"], ["same", "unsure"])

    def test_calm_probes_vouch_for_no_more_than_they_saw(self):
        core = "the core ran at another speed"
        long_calls = [probed(each, 0.99 * each, 1.02, calls=20) for each in STEADY]
        self.check(long_calls, probed(1.5, 1.48, 1.5, calls=20), "unsure", core)
        partly_old = [probed(each, 0.99 * each, 1.02) for each in STEADY]
        del partly_old[0]["scheduling"]
        self.check(partly_old, probed(1.5, 1.48, 1.5, calm=1.5), "unsure", core)
        mostly_shared = [probed(1, 0.99, 1)] + [probed(each, each, 1.5, calm=1.5) for each in (1.12, 1.2, 1.15, 1.18)]
        self.check(mostly_shared, probed(1.15, 1.14, 1), "unsure", "differ too much")

    def test_a_sleeping_region_is_not_judged_by_its_cpu_time(self):
        self.check([made_up(each, 0.01, queued=0) for each in NOISY], made_up(2, 0.01, queued=0), "unsure", "differ")

    def test_a_team_that_spins_for_a_queued_thread_is_not_slower(self):
        baseline = [made_up(each, 2 * each, threads=2) for each in STEADY]
        self.check(baseline, made_up(1.6, 2.4, threads=2), "unsure", "wait for a CPU")
        self.check(baseline, made_up(1.2, 2.4, threads=2), "slower", "seconds")

    def test_another_team_is_judged_by_time_alone(self):
        self.check([made_up(each, 1) for each in NOISY], made_up(1, 2, threads=2), "unsure", "")
        self.check([made_up(each, each) for each in STEADY], made_up(0.6, 1.2, threads=2), "faster", "seconds")

    def test_calls_tell_a_disturbed_run(self):
        steady = [made_up(each, each, calls=100, fastest=0.0098) for each in STEADY]
        self.check(steady, made_up(1.3, 1.3, calls=100, fastest=0.0098), "unsure", "only some of its calls")
        self.check(steady, made_up(3, 3, calls=100, fastest=0.0098), "slower", "seconds")
        disturbed = steady[1:] + [made_up(1.6, 1.6, calls=100, fastest=0.0098)]
        self.check(disturbed, made_up(1.25, 1.25, calls=100, fastest=0.0122), "slower", "best_seconds")
        self.check(steady, made_up(1.25, 1.25, calls=125, fastest=0.0098), "slower", "seconds")

    def test_one_lucky_call_is_no_gain(self):
        baseline = [made_up(each, each, calls=100, fastest=0.0095) for each in STEADY]
        self.check(baseline, made_up(1, 1, calls=100, fastest=0.0055), "unsure", "only some of its calls")

    def test_calls_that_vary_by_design_are_no_noise(self):
        slower = made_up(1.12, 1.12, calls=100, fastest=0.0112 * 0.85)
        by_design = [made_up(each, each, calls=100, fastest=0.0085 * each) for each in STEADY]
        self.check(by_design, slower, "slower", "seconds")
        by_chance = [made_up(1, 1, calls=100, fastest=each) for each in (0.008, 0.0085, 0.009, 0.0082, 0.0088)]
        self.check(by_chance, slower, "unsure", "differ too much")

    def test_too_little_evidence(self):
        self.check([made_up(1)], made_up(9), "unsure", "too few runs")
        self.check([made_up(1, calls=50, stddev=0.001)], made_up(1.2, calls=50, stddev=0.001), "unsure", "too few runs")
        self.check([made_up(1, calls=50, stddev=0.001)], made_up(0.5, calls=50, stddev=0.001), "faster", "seconds")
        self.check([made_up(1, calls=50, stddev=0.1)], made_up(0.5, calls=50, stddev=0.05), "unsure", "too few runs")
        self.check([made_up(1e-6 * each) for each in STEADY], made_up(5e-6), "unsure", "too short")
        baseline = [made_up(each, calls=4) for each in STEADY]
        self.check(baseline, {**made_up(0.5, calls=2), "is_snapshot": True}, "unsure", "had not ended")
        unfinished = made_up(0.5)
        unfinished["regions"][0]["open_calls"] = 1
        self.check(baseline, unfinished, "unsure", "open or dropped")

    def test_a_run_counts_once_and_never_as_its_own_baseline(self):
        run, earlier = made_up(2), made_up(1)
        found = self.judge([earlier, {**earlier, "seconds": 3}, run], run)
        self.assertEqual((found["runs"], found["verdict"]), (1, "unsure"))
        files = self.read_json("out.json")["baseline"]["files"]
        self.assertEqual({each["path"]: "reason" in each for each in files}, {"base0.json": False, "base2.json": True})

    def test_each_group_has_its_own_regions(self):
        def with_two_groups(first, second, names):
            report = made_up(first)
            report["groups"] = [{**report["groups"][0], "id": id, "name": name} for id, name in enumerate(names)]
            report["regions"].append({**made_up(second)["regions"][0], "group_id": 1})
            return report

        self.judge([with_two_groups(each, 5 * each, "AB") for each in STEADY], with_two_groups(5, 2, "BA"))
        regions = self.read_json("out.json")["regions"]
        self.assertEqual([each["comparison"]["verdict"] for each in regions], ["same", "slower"])

    def test_a_new_comparison_replaces_the_old(self):
        self.judge([made_up(each) for each in STEADY], made_up(2))
        self.assertEqual([each["kind"] for each in self.read_json("out.json")["findings"]], ["slower"])
        self.check([made_up(2 * each) for each in STEADY], self.read_json("out.json"), "same", "seconds")
        self.assertEqual(self.read_json("out.json")["findings"], [])

    def test_differences_of_machine_and_kind(self):
        other = copy.deepcopy(made_up(1))
        other["machine"].update(host="elsewhere", cpu="Another", cpus=other["machine"]["cpus"][:1])
        self.judge([other, json.loads((RELEASED / "job.json").read_text())], made_up(1))
        baseline = self.read_json("out.json")["baseline"]
        self.assertEqual(
            [tuple(each.values()) for each in baseline["differences"]],
            [("host", "elsewhere", "node"), ("cpu", "Another", "AMD EPYC"), ("cpus", "1", "2")],
        )
        self.assertIn("job", baseline["files"][1]["reason"])


class Real(RunsTest):
    def record(self, *words, **variables):
        for _ in range(5):
            self.run_program(WORKLOAD, *words, BURETTE_OUTPUT="base-%p.json", **variables)

    def test_every_format_shows_the_comparison(self):
        self.record("grows", "c500", "stays", "c500", "gone", "c0", BURETTE_METADATA="mesh=coarse", OMP_NUM_THREADS="1")
        table = self.run_program(
            WORKLOAD, "grows", "c10000", "stays", "c500", "added", "p0", OMP_NUM_THREADS="2", COLUMNS="80",
            BURETTE_OUTPUT="stderr,r.json,r.csv,r.txt", BURETTE_BASELINE=" base-*.json , absent*.json",
            BURETTE_METADATA="mesh=fine", LIKWID_EVENTS="task-clock",
        )  # fmt: skip
        report, csv = self.read_json("r.json"), self.read_csv("r.csv")
        self.need_backend(report, "perf_event", "os")
        found = {each["name"]: each["comparison"] for each in report["regions"]}
        self.assertEqual([found[name]["verdict"] for name in ("all", "grows", "added")], ["slower", "slower", "new"])
        if "scheduling" in report:  # No core makes 24,000 additions in less time.
            self.assertGreater(report["scheduling"]["probe_seconds"], 0.3e-6)
        self.assertEqual([found["added"][name] for name in ("baseline", "ratio", "low", "high")], [None] * 4)
        self.assertEqual([each["path"] for each in report["findings"] if each["kind"] == "slower"][0], ["all", "grows"])
        self.assertEqual([each["path"] for each in report["baseline"]["vanished"]], [["all", "gone"]])
        differences = {each["subject"]: (each["baseline"], each["value"]) for each in report["baseline"]["differences"]}
        self.assertEqual(differences.pop("events")[1], "task-clock")
        self.assertEqual(differences.pop("arguments")[0], "grows c500 stays c500 gone c0")
        self.assertEqual(
            differences,
            {"thread_count": ("1", "2"), "OMP_NUM_THREADS": ("1", "2"), "mesh": ("coarse", "fine"),
             "LIKWID_EVENTS": (None, "task-clock")},
        )  # fmt: skip

        grows = found["grows"]
        for line in csv.query("kind == 'comparison' and region == 'grows'").itertuples():
            self.assertAlmostEqual(line.value, grows.pop(line.name))
            self.assertEqual((line.source, line.note), (grows["figure"], "slower"))
        self.assertEqual(grows.keys(), {"figure", "verdict"})
        self.assertEqual(list(csv.query("kind == 'vanished'").path), ["all > gone"])
        self.assertEqual(list(csv.query("kind == 'baseline'").value), [1] * 5 + [0])
        self.assertEqual(list(csv.query("name == 'mesh'").note), ["fine", "fine"])

        self.assertLessEqual(max(len(line) for line in table.splitlines() if not line.startswith("burette:")), 80)
        for text in table, self.text_of("r.txt"):
            self.assertRegex(text, r"with 5 baseline runs\nRegion +Baseline +Now +Ratio +Interval +Verdict +By\n")
            self.assertRegex(text, r"\n  grows .* [\d.]+-[\d.>]+  slower ")
            self.assertRegex(text, r"\n  added .* new\n")
            for part in "grows [slower]", "all > gone", 'mesh: was "coarse", is "fine"', "no file matches absent*.json":
                self.assertIn(part, text)

    def test_a_rival_on_the_cpu_is_no_regression_but_a_sleep_is(self):
        self.record("work", "c4000", "rest", "c2000")
        self.run_program(WORKLOAD, "work", "b4000", BURETTE_OUTPUT="r.json", BURETTE_BASELINE="base-*.json")
        self.need_backend(self.read_json("r.json"), "perf_event", "os")
        work = self.read_regions("r.json")["all/work"]
        self.assertGreater(work["seconds"], 1.3e-9 * work["events"]["task-clock"])
        self.assertIn(work["comparison"]["verdict"], ["same", "unsure"])
        self.run_program(WORKLOAD, "rest", "s200000", BURETTE_OUTPUT="r.json", BURETTE_BASELINE="base-*.json")
        rest = self.read_regions("r.json")["all/rest"]["comparison"]
        self.assertEqual((rest["verdict"], rest["figure"]), ("slower", "seconds"))

    def test_the_other_threads_time_is_told_from_the_main_one_s(self):
        self.run_program(WORKLOAD, "own", "c20000", "team", "p20000", BURETTE_OUTPUT="r.json", OMP_NUM_THREADS="2",
                         OMP_WAIT_POLICY="passive")  # fmt: skip
        scheduling = self.read_json("r.json").get("scheduling") or self.skipTest("the kernel has no schedstat")
        self.assertTrue(0.09 < scheduling["other_threads_seconds"] < 0.2, scheduling)
        self.assertGreater(scheduling["calm_probe_seconds"], 0.3e-6)

    def test_a_baseline_that_cannot_be_used_costs_no_report(self):
        (self.folder / "cut.json").write_text('{"format": "burette-report", ')
        for baseline, cause in ("cut.json", "cut.json:1:"), (".", "is a folder"), ("none*", "no file matches"):
            table = self.run_program(WORKLOAD, "work", "c0", BURETTE_OUTPUT="stderr,r.json", BURETTE_BASELINE=baseline)
            self.assertRegex(table, r"(?s)\n  work .*Not compared\n.*remedy: ")
            self.assertIn(cause, self.read_json("r.json")["baseline"]["files"][0]["reason"])

    def test_a_job_is_compared_with_jobs(self):
        program = os.environ["RELEASED_PROGRAM"]
        for name in "base1.json", "base2.json", "job.json":
            self.run_program(program, "job", BURETTE_OUTPUT=name, BURETTE_BASELINE="base*.json")
        report = self.read_json("job.json")
        self.assertEqual((report["rank_count"], report["metadata"]["arguments"]), (2, "job"))
        self.assertEqual([each["comparison"]["runs"] for each in report["regions"]], [2, 2, 2])

    def test_arguments_are_quoted_and_cut(self):
        self.run_program(WORKLOAD, "it's", "c0", "", "c0", "x" * 5000, BURETTE_OUTPUT="r.json")
        words = shlex.split(self.read_json("r.json")["metadata"]["arguments"])
        self.assertEqual(words[:4] + words[5:], ["it's", "c0", "", "c0", "..."])

    def test_a_run_may_replace_its_baseline_and_a_rank_finds_its_own(self):
        for runs in None, 1:
            self.run_program(WORKLOAD, "work", "c0", BURETTE_OUTPUT="r.json", BURETTE_BASELINE="r.json", PMI_RANK="3")
            self.assertEqual(self.read_regions("r.rank3.json")["all"].get("comparison", {}).get("runs"), runs)


unittest.main()
