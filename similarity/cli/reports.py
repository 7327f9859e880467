"""`similarity inspect` and `similarity evaluate`."""

from argparse import Namespace

import msgspec

from similarity.cli import flags, output
from similarity.cli.purchases import read
from similarity.purchases import summary
from similarity.purchases.backtest import backtest, tune


def register(add_command: flags.AddCommand) -> None:
    receipt = add_command("inspect", help="what was understood of a file, and every row's fate")
    receipt.add_argument("--set-aside", metavar="FILE", help="write the rows that were not used")
    receipt.set_defaults(run=inspect)

    test = add_command("evaluate", help="backtest the scores against best-sellers")
    test.add_argument("--tune", action="store_true", help="look for better settings too")
    test.set_defaults(run=evaluate)

    for parser in receipt, test:
        parser.add_argument("--json", action="store_true")
        flags.add_reading(parser)
    flags.add_scoring(test)


def inspect(arguments: Namespace) -> None:
    purchases, _ = read(arguments)
    receipt = purchases.receipt
    if arguments.set_aside:
        output.write(
            receipt.set_aside_rows(), arguments.set_aside, [arguments.file, arguments.settings]
        )
    if arguments.json:
        output.say(_json(summary.as_data(purchases)))
        return
    lines = [
        receipt.outline.preview.head(5).to_string(index=False, max_cols=8, max_colwidth=24),
        "",
    ]
    lines.append(f"{'Layout':<18} {summary.LAYOUTS[receipt.outline.layout]}")
    lines += [
        f"{summary.ROLES[role]:<18} {', '.join(names)}" for role, names in receipt.roles.items()
    ]
    lines += ["", summary.headline(purchases), summary.balance(purchases)]
    lines += [f"{count:>10,}  {reason}" for reason, count in receipt.set_aside.items()]
    if receipt.not_products:
        lines.append(f"Not products (restore one with --keep): {', '.join(receipt.not_products)}")
    output.say("\n".join(lines + receipt.notes))


def evaluate(arguments: Namespace) -> None:
    purchases, settings = read(arguments)
    purchases = purchases.between(settings.filters.start, settings.filters.end)
    with output.progress("Backtesting") as progress:
        found = backtest(purchases, settings.scoring, progress)
        tuned = tune(purchases, settings.scoring, progress) if arguments.tune else None
    output.note(purchases.receipt.notes)
    if arguments.json:
        output.say(_json({**msgspec.to_builtins(found), **({"tuned": tuned} if tuned else {})}))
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


def _json(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value)).decode()
