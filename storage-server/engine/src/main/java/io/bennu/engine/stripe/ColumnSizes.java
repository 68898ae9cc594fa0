package io.bennu.engine.stripe;

/** Is told what some columns take. */
public interface ColumnSizes {
  /** The bytes may also be those of other columns of the same family, which then get none. */
  void add(int columnId, long bytes);
}
