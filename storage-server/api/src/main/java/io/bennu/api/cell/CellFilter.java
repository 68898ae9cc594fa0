package io.bennu.api.cell;

import io.bennu.api.error.SqlError;
import io.bennu.api.key.KeyRange;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which cells of a row are read. The timestamps only choose among the versions that the read sees:
 * unlike its time bound, they bring back nothing that was deleted, and are never refused.
 *
 * @param columns a cell must be in one of them; they may overlap
 * @param qualifierPattern a {@link java.util.regex.Pattern} that the whole qualifier, read as
 *     UTF-8, must match
 * @param minTimestamp inclusive
 * @param maxTimestamp inclusive
 * @param versions how many of each cell's newest versions within those timestamps
 */
public record CellFilter(
    List<Columns> columns,
    @Nullable String qualifierPattern,
    long minTimestamp,
    long maxTimestamp,
    int versions) {
  public static final String EVERY_FAMILY = "";
  public static final int ALL_VERSIONS = Integer.MAX_VALUE;
  public static final List<Columns> ALL_COLUMNS = List.of(new Columns(EVERY_FAMILY, KeyRange.ALL));

  /** Every kept version of every cell. */
  public static final CellFilter ALL =
      new CellFilter(ALL_COLUMNS, null, 0, Long.MAX_VALUE, ALL_VERSIONS);

  /**
   * Some qualifiers of a family that the table has, or of {@link #EVERY_FAMILY}.
   *
   * @param qualifiers made with {@link ByteKeys}
   */
  public record Columns(String family, KeyRange qualifiers) {}

  public CellFilter {
    if (versions < 1) {
      throw SqlError.BAD_ARGUMENT.with(
          "The number of versions to read is " + versions + ". It must be at least 1.");
    }
  }

  /** What is wanted of one family, ascending and disjoint. */
  public List<KeyRange> qualifiers(String family) {
    List<KeyRange> ranges = new ArrayList<>(1);
    for (Columns wanted : columns) {
      if (wanted.family.equals(EVERY_FAMILY) || wanted.family.equals(family)) {
        ranges.add(wanted.qualifiers);
      }
    }
    return KeyPrefixes.union(ranges);
  }
}
