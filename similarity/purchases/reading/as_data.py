"""The receipt as plain data, for programs. docs/files.md lists its keys."""

from typing import Any

from similarity.purchases.dataset import Purchases
from similarity.purchases.reading.receipt import FileReceipt


def as_data(purchases: Purchases) -> dict[str, Any]:
    receipt, totals = purchases.receipt, purchases.totals
    return {
        "rows_read": receipt.rows_read,
        "rows_used": receipt.rows_used,
        "set_aside": receipt.set_aside,
        "layout": receipt.outline.layout,
        "columns": receipt.roles,
        "encoding": receipt.outline.encoding,
        "buyers": len(purchases.matrix(purchases.bases[-1]).codes),
        "dates": purchases.period,
        "by": purchases.default_basis,
        "revenue": purchases.revenue,
        "currency": purchases.currency or None,
        "segments": purchases.segments,
        "files": [_file_data(file) for file in receipt.files],
        "not_products": receipt.not_products,
        "notes": receipt.notes,
        "products": totals[totals.buyers > 0].to_dict("records"),
        "nothing_left": totals.id[totals.buyers == 0].tolist(),
    }


def _file_data(file: FileReceipt) -> dict[str, Any]:
    return {
        "name": file.name,
        "part": file.part,
        "encoding": file.outline.encoding if file.outline else None,
        "columns": file.roles,
        "price_per": file.price_per,
        "dates": file.dates,
        "rows_read": file.rows_read,
        "rows_used": file.rows_used,
        "overlap": file.overlap,
        "gap_before": file.gap,
        "apart_from": file.apart_from,
        "key": file.link.key if file.link else None,
        "onto": file.link.onto if file.link else None,
        "unmatched_keys": len(file.link.unmatched) if file.link else 0,
        "why_unused": file.why_unused or None,
    }
