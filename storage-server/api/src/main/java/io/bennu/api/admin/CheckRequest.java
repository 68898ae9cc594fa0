package io.bennu.api.admin;

/** Looks for damage in the whole database, while writes go on. Gives a {@link CheckReport}. */
public record CheckRequest() implements AdminRequest {}
