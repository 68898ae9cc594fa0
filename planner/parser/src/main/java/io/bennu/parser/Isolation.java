package io.bennu.parser;

/** The isolation levels, from the weakest. */
public enum Isolation {
  READ_COMMITTED,
  REPEATABLE_READ,
  SERIALIZABLE
}
