package io.bennu.cluster.foreign;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.Lists;
import io.bennu.api.catalog.TableName;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.mapping.ForeignSource;
import io.bennu.cluster.base.ForeignTables;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Gives an engine a cluster's other tables. */
public final class ForeignViews implements ForeignSource {
  /** HBase tells sizes only to its administrators. */
  private static final long ROWS_PER_REGION = 1_000_000;

  private final ForeignTables tables;

  public ForeignViews(ForeignTables tables) {
    this.tables = tables;
  }

  /** Phoenix takes a schema for a namespace or for a part of the name, as it is configured. */
  @Override
  public String resolve(TableName view) {
    List<String> names = view.schema().isEmpty() || view.name().contains(":")
        ? List.of(view.name())
        : List.of(view.schema() + ":" + view.name(), view.toString());
    List<String> found = Lists.filter(names, name -> tables.families(name).isPresent());
    if (found.isEmpty()) {
      throw SqlError.UNKNOWN_TABLE.with(
          "A view without AS maps the table of its name, and there is neither an HBase table %s nor a raw table %s. Put the name in double quotes if it is not upper case, or use CREATE TABLE."
              .formatted(String.join(" or ", names), view));
    } else if (found.size() > 1) {
      throw SqlError.INVALID_SQL.with(
          "HBase has both %1$s and %2$s. Name the view \"%1$s\" or \"default:%2$s\"."
              .formatted(found.get(0), found.get(1)));
    }
    return found.get(0);
  }

  @Override
  public List<String> families(String table) {
    return tables.families(table).orElseThrow(() -> gone(table)).stream()
        .sorted(Comparator.comparing(name -> name.getBytes(UTF_8), Arrays::compareUnsigned))
        .toList();
  }

  /** For a table that a view maps. */
  public static BennuException gone(String table) {
    return SqlError.UNKNOWN_TABLE.with(
        "The HBase table " + table + " no longer exists. Create it again, or drop its view.");
  }

  /** For a table that a view maps. */
  public static BennuException familyGone(String table) {
    return SqlError.UNKNOWN_FAMILY.with("The HBase table " + table
        + " has lost a family that its view reads. Map it again with CREATE OR REPLACE VIEW.");
  }

  @Override
  public long estimateRows(String table) {
    return ROWS_PER_REGION * tables.starts(table).size();
  }

  @Override
  public Reads open(BooleanSupplier cancelled) {
    return new QueryReads(tables, cancelled);
  }
}
