"""`similarity inspect`."""

from argparse import Namespace

from similarity.cli import flags, inputs, output
from similarity.purchases.reading import wording


def register(add_command: flags.AddCommand) -> None:
    parser = add_command("inspect", help="what was understood of the files, and every row's fate")
    parser.add_argument("--set-aside", metavar="FILE", help="write the rows that were not used")
    parser.add_argument("--json", action="store_true")
    inputs.add_flags(parser)
    parser.set_defaults(run=inspect)


def inspect(arguments: Namespace) -> None:
    given = inputs.read(arguments)
    purchases = given.purchases
    receipt = purchases.receipt
    if arguments.set_aside:
        output.write(receipt.set_aside_rows(), arguments.set_aside, given.paths)
    if arguments.json:
        output.say_json(wording.as_data(purchases))
        return
    lines = [
        receipt.outline.preview.head(5).to_string(index=False, max_cols=8, max_colwidth=24),
        "",
    ]
    lines.append(f"{'Layout':<18} {wording.LAYOUTS[receipt.outline.layout]}")
    lines += [
        f"{wording.ROLES[role]:<18} {', '.join(names)}" for role, names in receipt.roles.items()
    ]
    lines += ["", wording.headline(purchases), wording.balance(purchases)]
    lines += [f"{count:>10,}  {reason}" for reason, count in receipt.set_aside.items()]
    if receipt.not_products:
        lines.append(f"Not products (restore one with --keep): {', '.join(receipt.not_products)}")
    output.say("\n".join(lines + receipt.notes))
