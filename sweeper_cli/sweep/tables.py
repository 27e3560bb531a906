"""The results of a sweeping benchmark, in words and figures."""

from typing import Any

from sweeper_cli.output import Table


def with_interval(gain: dict[str, float]) -> str:
    return f"{gain['ratio']:.3f} ({gain['low']:.3f} to {gain['high']:.3f})"


def score_table(result: dict[str, Any], title: str, cases: str) -> Table:
    """`result` is what `compare` gives, and `cases` heads the column of its scenarios."""
    lines = [
        [
            case,
            policy,
            f"{row['dps']:.4f} ± {row['dps_margin']:.4f}",
            f"{row['caught']:.0%}",
            f"{row['mean_delay']:.1f} ± {row['mean_delay_margin']:.1f}",
            f"{row['worst_gap_laps']:.1f}",
            "" if policy == result["policy"] else with_interval(row["beaten_by"]),
        ]
        for case, rows in result["scenarios"].items()
        for policy, row in rows.items()
    ]
    figures = "per second, ± 95%", "caught", "mean delay, s", "worst gap, laps", f"{result['policy']} over it"
    return Table(title, (cases, "policy", *figures), lines)
