package org.hibernate.query.common;

/**
 * The name that Hibernate 7 gives to this enum of Hibernate 6, so that one dialect can override the
 * methods of both. The compiler reads it and writes no class for it.
 */
public enum TemporalUnit {}
