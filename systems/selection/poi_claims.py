"""Hands out tickets for sites. A mob keeps one while it lives, the block stands and its memory holds the cell."""

from ...components.brain import MAX_CLAIMS, MAX_SHUNNED, Ticket
from ...components.taking import TicketRequest
from ...ecs import Column, Phase, Requests, Rows, kernel, system
from ..sensing.poi_index import NO_SITE, Claimant, site_at, survey_sites

AUDIT_TICKS = 20
SHUN_TICKS = 400  # how long a mob passes over a site that it has given up, unless blocks near that change


@system(Phase.INPUT, after=survey_sites)
def keep_tickets(rows: Rows, mobs: Column[Claimant], requests: Requests[TicketRequest]) -> None:
    """Take back the tickets that have lapsed, and then answer requests in order."""
    sites = mobs[0].sites
    if not sites.counted:
        for index in range(len(sites.taken)):
            sites.taken[index] = 0
        for row in rows:
            _count(mobs[row])
        sites.counted = True
    for row in rows:
        mob = mobs[row]
        if mob.health.points <= 0 or (mob.clock.tick + mob.id) % AUDIT_TICKS == 0:
            _audit(mob)
    for asked in requests:
        mob = mobs[0].find(asked.mob)
        if mob.alive:
            mob.forget(asked.memory)
            _audit(mob)
            if asked.cell:
                _grant(mob, asked)


@kernel
def _count(mob: Claimant) -> None:
    for place in range(MAX_CLAIMS):
        ticket = mob.claims.tickets[place]
        if ticket.memory:
            index = site_at(mob, ticket.site, ticket.cell)
            if index != NO_SITE and mob.sites.all[index].block == ticket.block:
                mob.sites.taken[index] += 1
            else:
                _tear_up(mob, ticket)


@kernel
def _audit(mob: Claimant) -> None:
    for place in range(MAX_CLAIMS):
        ticket = mob.claims.tickets[place]
        if ticket.memory and (mob.health.points <= 0 or mob.recall(ticket.memory) != ticket.cell):
            mob.sites.taken[site_at(mob, ticket.site, ticket.cell)] -= 1
            _tear_up(mob, ticket)
            _shun(mob, ticket.cell)


@kernel
def _tear_up(mob: Claimant, ticket: Ticket) -> None:
    if mob.recall(ticket.memory) == ticket.cell:
        mob.forget(ticket.memory)
    ticket.memory = 0


@kernel
def _shun(mob: Claimant, cell: float) -> None:
    shunned, oldest = mob.claims.shunned, 0
    for place in range(MAX_SHUNNED):
        if shunned[place].expires < shunned[oldest].expires:
            oldest = place
    shunned[oldest].value, shunned[oldest].expires = cell, mob.clock.tick + SHUN_TICKS
    mob.claims.revision = mob.terrain.revision


@kernel
def _grant(mob: Claimant, asked: TicketRequest) -> None:
    sites, index = mob.sites, site_at(mob, asked.site, asked.cell)
    if index == NO_SITE or sites.taken[index] >= sites.all[index].tickets:
        return
    for place in range(MAX_CLAIMS):
        ticket = mob.claims.tickets[place]
        if not ticket.memory:
            ticket.memory, ticket.site, ticket.cell = asked.memory, asked.site, asked.cell
            ticket.block = sites.all[index].block
            sites.taken[index] += 1
            mob.remember(asked.memory, asked.cell)
            return
