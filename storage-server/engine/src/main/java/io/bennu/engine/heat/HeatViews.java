package io.bennu.engine.heat;

import io.bennu.api.ReadView;
import io.bennu.api.access.Privilege;
import io.bennu.api.access.Rights;
import io.bennu.api.admin.LiveView;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.error.SqlError;
import io.bennu.api.mapping.MappedTables;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Readers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The rows of {@link LiveView#HEAT} and {@link LiveView#HOT_SPOTS} for one session. The figures
 * count work on every family, so they are shown only to one who may read the whole table.
 *
 * @param isShown whether the session may know of the table with this id
 * @param pin holds the tablets
 */
public record HeatViews(
    Heat heat,
    Catalog catalog,
    Rights rights,
    String tenant,
    LongPredicate isShown,
    Readers.Pin pin,
    Runnable checkCancelled) {
  private static final int MOST_ROWS = 100_000;

  public List<List<@Nullable Object>> cells(NameSearch search) {
    return rows(search, TableHeat::cells);
  }

  public List<List<@Nullable Object>> spots(NameSearch search) {
    return rows(search, TableHeat::spots);
  }

  private List<List<@Nullable Object>> rows(
      NameSearch search, Function<TableHeat, List<List<@Nullable Object>>> view) {
    List<Period> periods = heat.periods();
    long present = periods.get(periods.size() - 1).start;
    List<Table> tables = tables(search);
    Map<Long, Traffic> byTable =
        Traffic.of(periods, tables.stream().map(Table::id).collect(Collectors.toSet()), tenant);
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Table table : tables) {
      Traffic traffic = byTable.get(table.id());
      if (traffic != null) {
        LiveKeys keys = new LiveKeys(table, pin, checkCancelled);
        rows.addAll(view.apply(new TableHeat(keys, tenant, traffic, present)));
      }
      if (rows.size() > MOST_ROWS) {
        throw SqlError.LIMIT_EXCEEDED.with(
            "The heat of these tables takes over 100,000 rows. Ask for one, with WHERE TABLE_NAME = 'T'.");
      }
    }
    return rows;
  }

  private List<Table> tables(NameSearch search) {
    return catalog.reading(() -> catalog.schemas(ReadView.UNBOUNDED, search).stream()
        .filter(table -> isShown.test(table.id())
            && !MappedTables.isForeign(table)
            && rights.onTable(Privilege.SELECT, table))
        .map(table -> catalog.get(table.id()))
        .toList());
  }
}
