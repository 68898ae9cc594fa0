package io.bennu.api.catalog;

/** One version of a catalog object, on which a plan or a write relies. */
public record ObjectVersion(long id, int version) {
  /** The id of the user's grants, on which all that they are shown rests. */
  public static final long GRANTS = -1;

  /**
   * Takes the place of {@link #GRANTS} in a plan that means the same under any grants that allow
   * it.
   */
  public static final long GRANTS_IF_REFUSED = -3;

  /**
   * Comes last in a write that a transaction has kept, if its table may have been shown without
   * some defaults. Its version is that of the {@link #GRANTS} that the rows were made under.
   */
  public static final long GRANTS_OF_ROWS = -4;

  /** Marks a scan that looks up the rows which its statement is about to write. */
  public static final ObjectVersion FOR_WRITE = new ObjectVersion(-2, 0);

  /** False for those four, which only the guard of a session looks at. */
  public boolean isInCatalog() {
    return id >= 0;
  }
}
