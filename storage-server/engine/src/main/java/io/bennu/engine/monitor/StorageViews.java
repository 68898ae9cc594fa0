package io.bennu.engine.monitor;

import io.bennu.api.ReadView;
import io.bennu.api.access.Privilege;
import io.bennu.api.access.Rights;
import io.bennu.api.admin.LiveView;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeyText;
import io.bennu.api.mapping.MappedTables;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.shared.SharedRows;
import io.bennu.engine.tablet.Tablet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of {@link LiveView#TABLETS} and {@link LiveView#STORAGE} for one session. A figure is
 * shown only to one who may read all that it counts.
 *
 * @param isShown whether the session may know of the table with this id
 * @param pin holds the tablets
 * @param checkCancelled is run before each read from the disk
 */
public record StorageViews(
    Catalog catalog,
    Rights rights,
    String tenant,
    LongPredicate isShown,
    Readers.Pin pin,
    Runnable checkCancelled) {
  /** Where some of a table lies: in the table itself, a family's companion or an index. */
  private record Place(Table rows, TableSchema owner, String index, String family) {
    List<@Nullable Object> row(String shownFamily, @Nullable Object... figures) {
      List<@Nullable Object> row = new ArrayList<>();
      Stream.of(owner.name().schema(), owner.name().name(), index, shownFamily)
          .forEach(name -> row.add(name.isEmpty() ? null : name));
      row.addAll(Arrays.asList(figures));
      return row;
    }
  }

  /** A tablet, or a cluster's region, of which less is known. */
  private record Part(
      KeyRange range,
      long rows,
      long disk,
      @Nullable Long memory,
      @Nullable Long runs) {}

  public List<List<@Nullable Object>> tablets(NameSearch search) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Place place : tables(search).flatMap(this::places).toList()) {
      boolean sized = isSized(place);
      long number = 0;
      for (Part part : parts(place.rows)) {
        rows.add(place.row(
            place.family,
            ++number,
            bound(place.rows, part.range.start()),
            bound(place.rows, part.range.end()),
            part.rows,
            sized ? part.disk : null,
            sized ? part.memory : null,
            part.runs));
      }
    }
    return rows;
  }

  private boolean isSized(Place place) {
    return !place.family.isEmpty() || rights.onTable(Privilege.SELECT, place.owner);
  }

  private List<Part> parts(Table table) {
    checkCancelled.run();
    SharedRows shared = table.tablets().shared();
    return shared != null
        ? shared.extents(pin.commit()).stream()
            .map(region -> new Part(region.range(), region.rows(), region.bytes(), null, null))
            .toList()
        : table.tablets().list().stream().map(this::part).toList();
  }

  private Part part(Tablet tablet) {
    checkCancelled.run();
    return new Part(
        tablet.range(),
        tablet.estimateRows(),
        tablet.blobs().mapToLong(Blob::length).sum(),
        tablet.delta().byteSize(),
        (long) tablet.runs().size());
  }

  private static @Nullable String bound(Table table, Key stored) {
    if (stored.bytes().length == 0) {
      return null;
    }
    String key = KeyText.of(
        table.definition().current(), table.rowKeys().unsalted(stored).bytes());
    return table.rowKeys().bucketText(stored) + key;
  }

  public List<List<@Nullable Object>> storage(NameSearch search) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Table table : tables(search).toList()) {
      if (table.tablets().shared() != null) {
        places(table)
            .filter(this::isSized)
            .forEach(place -> rows.add(place.row(
                place.family, parts(place.rows).stream().mapToLong(Part::disk).sum(), null)));
        continue;
      }
      TableSchema schema = table.definition().current();
      Place own = new Place(table, schema, "", "");
      FamilySizes sizes = FamilySizes.of(table, checkCancelled);
      for (String family : schema.families()) {
        if (rights.onFamily(Privilege.SELECT, schema, family)) {
          rows.add(row(own, family, sizes.of(family)));
        }
      }
      if (rights.onTable(Privilege.SELECT, schema)) {
        rows.add(row(own, "", sizes.shared()));
      }
      indexes(table).forEach(index -> rows.add(row(index, "", FamilySizes.whole(index.rows))));
    }
    return rows;
  }

  private static List<@Nullable Object> row(Place place, String family, FamilySizes.Size size) {
    return place.row(family, size.disk(), size.memory());
  }

  /** A multi-tenant table's bounds and sizes would tell a tenant of the others. */
  private Stream<Table> tables(NameSearch search) {
    return catalog
        .reading(() -> catalog.schemas(ReadView.UNBOUNDED, search).stream()
            .filter(table -> isShown.test(table.id())
                && !MappedTables.isForeign(table)
                && rights.onSomeFamily(Privilege.SELECT, table)
                && (tenant.isEmpty() || !table.options().multiTenant()))
            .map(table -> catalog.get(table.id()))
            .toList())
        .stream();
  }

  private Stream<Place> places(Table table) {
    TableSchema schema = table.definition().current();
    Stream<Place> companions = table.companions().entrySet().stream()
        .filter(each -> schema.families().contains(each.getKey())
            && rights.onFamily(Privilege.SELECT, schema, each.getKey()))
        .map(each -> new Place(each.getValue(), schema, "", each.getKey()));
    return Stream.concat(
        Stream.concat(Stream.of(new Place(table, schema, "", "")), companions), indexes(table));
  }

  /** An index's keys are values of any family. */
  private Stream<Place> indexes(Table table) {
    TableSchema schema = table.definition().current();
    if (!rights.onTable(Privilege.SELECT, schema)) {
      return Stream.empty();
    }
    boolean ofAllTenants = tenant.isEmpty() && rights.isAdmin();
    return catalog
        .reading(() -> table
            .allIndexes()
            .filter(index -> index.state() != Index.State.BUILDING
                && (ofAllTenants || index.tenant().isEmpty() || index.tenant().equals(tenant)))
            .map(
                index -> new Place(catalog.get(index.id()), schema, index.name().name(), ""))
            .toList())
        .stream();
  }
}
