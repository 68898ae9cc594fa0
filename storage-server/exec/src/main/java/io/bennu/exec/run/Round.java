package io.bennu.exec.run;

import static java.util.Objects.requireNonNull;

import io.bennu.api.scan.TableScan;
import org.jspecify.annotations.Nullable;

/**
 * One round of a recursion.
 *
 * @param id that of the recursion's work table
 * @param number from 1
 * @param rows those of the round before
 * @param outer the round of the recursion that this one is inside of, if any
 */
public record Round(
    int id, int number, TableScan rows, Memo memo, @Nullable Round outer) {
  public TableScan workTable(int wanted) {
    return wanted == id ? rows : requireNonNull(outer).workTable(wanted);
  }
}
