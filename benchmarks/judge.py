"""Measures the judge on 100 real flags, half of them on pages that their authors rewrote in the same commit.

    python -m benchmarks.judge prepare CLONES FOLDER LABELLING   take the flags, and write the requests
    python -m benchmarks.judge ask FOLDER                        get the answers, with ANTHROPIC_API_KEY
    python -m benchmarks.judge score CLONES FOLDER LABELLING     check the answers, and score them
    python -m benchmarks.judge month CLONES                      estimate the cost of a month; it needs no key

CLONES holds a full clone of each repository in `judge_flags.WIKIS`. In place of `ask`, any model that has not seen
LABELLING can answer FOLDER/requests/NNN.txt, following FOLDER/system.txt, in FOLDER/answers/NNN.json.

LABELLING/NNN.txt holds the author's edit. `score` adds NNN.proposal.txt, with what a person would be offered. A label
is LABELLING/NNN.json: {"page": "wrong" | "incomplete" | "right", "edits_acceptable": true | false | null}. Without
labels, `score` can only compare the verdicts with what the authors did.
"""

import json
import pickle
import statistics
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path

import click

from benchmarks import judge_flags
from benchmarks.answer_files import AnswerFiles
from benchmarks.support import heading, row
from handlers import config
from handlers.checkout.commands.judge_cost import DEFAULT_MODEL, PRICES, Usage, likely_usage
from handlers.checkout.commands.judge_question import proposal_from, question
from handlers.checkout.evidence.brief import Brief, brief
from handlers.checkout.evidence.unknown_names import CodeAt
from handlers.errors import Invalid, Unavailable
from handlers.wiki.pages.proposal import check_proposal
from handlers.wiring import Wiring

app = click.Group(help=__doc__)
FOLDER = click.Path(path_type=Path)
PRICE = PRICES[DEFAULT_MODEL]


@app.command()
@click.argument("clones", type=FOLDER)
@click.argument("folder", type=FOLDER)
@click.argument("labelling", type=FOLDER)
@click.option("--seed", default=1)
@click.option("--count", default=100)
@click.option("--for-tuning", is_flag=True)
def prepare(clones, folder, labelling, seed, count, for_tuning):
    """With --for-tuning, the flags come from commits that the benchmark itself never uses."""
    write_cases(clones, folder, labelling, judge_flags.sample(clones, count, seed, for_tuning))


def write_cases(clones, folder, labelling, flags):
    model, cases = AnswerFiles(folder), []
    labelling.mkdir(parents=True, exist_ok=True)
    for number, flag in enumerate(flags, 1):
        history = judge_flags.History(clones, flag.repository)
        cases.append((flag, made := brief(history.git, history.layout, (), flag.page)))
        with suppress(Unavailable):
            model.ask(question(made))
        about = f"Clone: {history.git.root}\nCommit: {flag.commit}\nPage, as in its parent: {flag.page['path']}\n\n"
        edit = f"The author's edit of the page:\n{flag.edit}" if flag.edit else "The commit left the page alone."
        (labelling / f"{number:03}.txt").write_text(f"{about}{edit}\n", encoding="utf-8")
    # The briefs are kept, so that the answers can still be scored after the code that made them has changed.
    (labelling / "cases.pickle").write_bytes(pickle.dumps(cases))
    _print_sizes([made for _, made in cases])


@app.command()
@click.argument("folder", type=FOLDER)
@click.option("--model", default=DEFAULT_MODEL)
def ask(folder, model):
    claude = Wiring(config.load()).model(model) or sys.exit("Set ANTHROPIC_API_KEY.")

    def answer(request):
        completion = claude.ask(question(Brief("", 0, None, [], request.read_bytes().decode())))
        if completion.stop_reason == "end_turn":
            (folder / "answers" / f"{request.stem}.json").write_text(completion.text, encoding="utf-8")
        return Usage(completion.input_tokens, completion.output_tokens)

    answered = {path.stem for path in (folder / "answers").iterdir()}
    waiting = [request for request in (folder / "requests").iterdir() if request.stem not in answered]
    with ThreadPoolExecutor(4) as pool:
        usage = sum(pool.map(answer, waiting), Usage())
    print(f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out")


@app.command()
@click.argument("clones", type=FOLDER)
@click.argument("folder", type=FOLDER)
@click.argument("labelling", type=FOLDER)
def score(clones, folder, labelling):
    model, rows = AnswerFiles(folder), []
    for number, (flag, made) in enumerate(pickle.loads((labelling / "cases.pickle").read_bytes()), 1):
        history = judge_flags.History(clones, flag.repository)
        verdict, edits, said = "no verdict", (), None
        with suppress(Unavailable, Invalid):
            completion = model.ask(question(made))
            request = proposal_from(completion, flag.page, made, CodeAt(history.git, history.layout, flag.commit), "m")
            verdict, said = request.verdict, json.loads(completion.text)["verdict"]
            edits = check_proposal(flag.page["path"], flag.page["content"], verdict, request.edits)
            offered = "".join(f"\n--- old\n{edit.old}\n+++ new\n{edit.new}\n" for edit in edits)
            (labelling / f"{number:03}.proposal.txt").write_text(f"{verdict}: {request.reason}\n{offered}", "utf-8")
        path = labelling / f"{number:03}.json"
        label = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
        rows.append({"verdict": verdict, "said": said, "edits": edits, "rewritten": bool(flag.edit)} | label)
    _print_scores(rows)


@app.command()
@click.argument("clones", type=FOLDER)
@click.option("--repository", default="steipete/CodexBar")
@click.option("--days", default=30)
def month(clones, repository, days):
    """Judges once a day, for the last days of the history. Each day's flags are taken to be cleared by the next."""
    history, briefs = judge_flags.History(clones, repository), []
    git, end = history.git, datetime.fromisoformat(history.git.ask("log", "-1", "--format=%cI", history.head))
    times = (end - timedelta(days=days - day) for day in range(days + 1))
    tips = [git.ask("rev-list", "-1", "--first-parent", f"--before={time.isoformat()}", history.head) for time in times]
    for base, head in pairwise(tips):
        if base != head and (flagged := history.flagged(base, head)):
            briefs += [brief(git, history.layout, (), page) for page in history.details(base, head, flagged)]
    print(f"{repository}: {git.ask('rev-list', '--count', '--no-merges', f'{tips[0]}..{tips[-1]}')} commits")
    _print_sizes(briefs)


def _print_sizes(briefs):
    usages = [likely_usage(question(made)) for made in briefs]
    total, median = sum(usages, Usage()), round(statistics.median(usage.input_tokens for usage in usages))
    heading("Briefs", "Cut", "Median tokens in", "Tokens in", "Tokens out", "Estimated cost on Haiku")
    cut, cost = sum(bool(made.left_out) for made in briefs), f"${total.dollars(PRICE):.3f}"
    row(len(briefs), cut, f"{median:,}", f"{total.input_tokens:,}", f"{total.output_tokens:,}", cost)


def _print_scores(rows):
    def share(name, among, passes):
        chosen = [one for one in rows if among(one)]
        hits = sum(map(passes, chosen))
        row(name, f"{hits} of {len(chosen)}", f"{hits / len(chosen):.0%}" if chosen else "")

    def reaches(one):
        return one["verdict"] != "right"

    def is_outdated(one):
        return one.get("page") in {"wrong", "incomplete"}

    print("Verdicts:", dict(Counter(one["verdict"] for one in rows)))
    heading("Measure", "Count", "Share")
    share("Answers set aside by a check", lambda one: one["said"], lambda one: one["said"] != one["verdict"])
    share("Rewritten pages that reach a person", lambda one: one["rewritten"], reaches)
    share("Other pages that reach a person", lambda one: not one["rewritten"], reaches)
    share("Flags with a label", lambda _: True, lambda one: "page" in one)
    share("Wrong pages that reach a person", lambda one: one.get("page") == "wrong", reaches)
    share("Wrong or incomplete pages that reach a person", is_outdated, reaches)
    share("Right pages that reach a person", lambda one: one.get("page") == "right", reaches)
    rows = [one for one in rows if "page" in one]
    share("`wrong` verdicts that are right", lambda one: one["verdict"] == "wrong", lambda one: one["page"] == "wrong")
    share("`wrong` verdicts on a wrong or incomplete page", lambda one: one["verdict"] == "wrong", is_outdated)
    share("`incomplete` verdicts on such a page", lambda one: one["verdict"] == "incomplete", is_outdated)
    share("Edits acceptable as they stand", lambda one: one["edits"], lambda one: one.get("edits_acceptable") is True)


if __name__ == "__main__":
    app()
