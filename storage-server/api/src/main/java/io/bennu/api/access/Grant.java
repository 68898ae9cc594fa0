package io.bennu.api.access;

/** One privilege on one thing, held by a user, a role or PUBLIC. */
public record Grant(Privilege privilege, Securable on) {}
