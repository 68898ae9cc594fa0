package io.bennu.api.catalog;

/**
 * Anything in the catalog but a table. Tables, views and indexes share one set of names; each other
 * kind has its own. Objects have no history: a read of the past uses today's.
 */
public sealed interface CatalogObject
    permits Schema, Sequence, TableView, QueryView, ChangeCapture, JavaFunction, Index {
  /** The tenant of a global object, and of a session without one. */
  String GLOBAL = "";

  /** Never reused, by an object or a table. */
  long id();

  int version();

  /** The only tenant that sees the object, or {@link #GLOBAL}. */
  String tenant();

  TableName name();

  Kind kind();

  /** What an object is looked up as. */
  enum Kind {
    SCHEMA,
    SEQUENCE,
    /** A {@link TableView}, a {@link QueryView} or a {@link ChangeCapture}. */
    VIEW,
    FUNCTION,
    INDEX;

    /** Whether a tenant's object of this kind may have the name of a global one. */
    public boolean canBeHidden() {
      return this == SEQUENCE || this == FUNCTION;
    }
  }
}
