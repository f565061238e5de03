"""The event that some sightings describe, under the rules of their sources."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from eventspider.consolidation.conflicts.joining import Join, overruled
from eventspider.consolidation.conflicts.priority import Priorities
from eventspider.consolidation.rules import NO_RULES, SourceRules
from eventspider.consolidation.sighting import Sighting
from eventspider.consolidation.spellings import VenueKey
from eventspider.consolidation.venues import Venues
from eventspider.consolidation.voting import merge_cluster
from eventspider.items import Event, minute_of


@dataclass(frozen=True)
class RuledVoting:
    rules: Mapping[str, SourceRules]
    venues: Venues
    priorities: Priorities

    def standing(self, sightings: list[Sighting]) -> list[Sighting]:
        """Those that are neither withdrawn nor excluded by a rule."""
        return [one for one in sightings if not one.is_withdrawn and not self.excludes(one)]

    def excludes(self, sighting: Sighting) -> bool:
        return sighting.site in self.rules and self.rules[sighting.site].excludes(sighting.event)

    def event(self, sightings: list[Sighting], spellings: Mapping[VenueKey, str]) -> Event:
        """An excluded sighting votes only if no other stands."""
        standing = self.standing(sightings)
        voters = [one for one in sightings if one.is_withdrawn or not self.excludes(one)] if standing else sightings
        event = merge_cluster(voters, spellings)
        if categorised := [one for one in standing or sightings if self._rules_of(one).category]:
            event.category = self._rules_of(self._highest(categorised, event)[0]).category
        ending = [one for one in standing if one.event.end and one.event.start_minute == event.start_minute]
        if len({minute_of(one.event.end) for one in ending}) > 1:
            ends = [one.event.end for one in self._highest(ending, event)]
            event.end = event.end if event.end in ends else ends[0]
        return event

    def joined_event(self, join: Join, parts: Mapping[str, list[Sighting]], spellings: Mapping[VenueKey, str]) -> Event:
        """The events that the user merged into another only fill its gaps, as long as a page stands by it."""
        in_order = sorted(parts, key=lambda part: (not self.standing(parts[part]), part != join.leader))
        leader = self.event(parts[in_order[0]], spellings)
        agreeing = {part: [overruled(one, leader) for one in parts[part]] for part in in_order[1:]}
        agreeing = {in_order[0]: parts[in_order[0]]} | agreeing
        event = self.event([one for own in agreeing.values() for one in own], spellings)
        kept = [one for part, own in agreeing.items() if part not in join.merged for one in own]
        if join.merged and self.standing(kept):
            named = self.event(kept, spellings)
            return replace(event, title=named.title, location=named.location if named.place_name else event.location)
        return event

    def _rules_of(self, sighting: Sighting) -> SourceRules:
        return self.rules.get(sighting.site, NO_RULES)

    def _highest(self, sightings: list[Sighting], event: Event) -> list[Sighting]:
        """Those of the sites with the highest rank."""
        sites = {one.site for one in sightings}
        if len(sites) == 1:
            return sightings
        place = self.venues.resolve(event.location, "")
        ranks = {site: self.priorities.rank([site], place) for site in sites}
        return [one for one in sightings if ranks[one.site] == max(ranks.values())]
