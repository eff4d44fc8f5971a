"""Suggesting and resolving the `campaign` option."""

from collections.abc import Mapping, Sequence

from bot.core.context import Context
from bot.db.campaigns import CampaignSummary
from cogs.campaign.formatting import build_labels
from cogs.campaign.scopes import list_manageable_campaigns
from rules.search import resolve_name
from rules.text import sanitize_line


def suggest_campaigns(ctx: Context, *, deleted: bool) -> Mapping[str, str]:
    return build_labels(list_manageable_campaigns(ctx, deleted=deleted))


def match_campaigns(query: str, summaries: Sequence[CampaignSummary], type_label: str) -> list[CampaignSummary]:
    """Return every campaign that `query` names by id, label or name. Raises UserError if there is none."""
    labels, folded_query = build_labels(summaries), sanitize_line(query).casefold()
    if exact_matches := [
        summary for summary in summaries if folded_query in (summary.id, labels[summary.id].casefold())
    ]:
        return exact_matches
    names = {summary.name.casefold(): summary.name for summary in summaries}
    folded_name = resolve_name(query, names, type_label)
    return [summary for summary in summaries if summary.name.casefold() == folded_name]
