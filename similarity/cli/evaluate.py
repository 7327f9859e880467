"""`similarity evaluate`."""

from argparse import Namespace

import msgspec

from similarity.cli import flags, inputs, output
from similarity.purchases.backtest.verdict import backtest, tune


def register(add_command: flags.AddCommand) -> None:
    parser = add_command("evaluate", help="backtest the scores against best-sellers")
    parser.add_argument("--tune", action="store_true", help="look for better settings too")
    parser.add_argument("--json", action="store_true")
    inputs.add_flags(parser)
    flags.add_scoring(parser)
    parser.set_defaults(run=evaluate)


def evaluate(arguments: Namespace) -> None:
    given = inputs.read(arguments)
    purchases, settings = given.purchases, given.settings
    with output.progress("Backtesting") as progress:
        found = backtest(purchases, settings.scoring, progress)
        tuned = tune(purchases, settings.scoring, progress) if arguments.tune else None
    if arguments.json:
        output.say_json({**msgspec.to_builtins(found), **({"tuned": tuned} if tuned else {})})
        return
    lines = [found.method, "", f"{'':<13} hit rate   95% interval  coverage"]
    for r in found.results + ([tuned.after] if tuned and tuned.after else []):
        lines.append(
            f"{r.method:<13} {r.hit_rate:>8.3f} {r.low:>8.3f}–{r.high:.3f} {r.coverage:>9.1%}"
        )
    lines += ["", found.verdict, *([found.offers.verdict] if found.offers else [])]
    if tuned:
        chosen = msgspec.structs.asdict(tuned.scoring).items()
        lines.append(tuned.verdict)
        lines += [" ".join(f"--{k.replace('_', '-')} {v}" for k, v in chosen)] * bool(tuned.after)
    output.say("\n".join(lines))
