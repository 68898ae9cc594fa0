package io.bennu.engine.catalog;

import io.bennu.api.Lists;
import io.bennu.api.access.Holding;
import io.bennu.api.access.Principal;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.ddl.ColumnClaim;
import io.bennu.api.io.RecordCodec;
import io.bennu.api.key.Key;
import io.bennu.api.mapping.MappedTables;
import io.bennu.engine.tablet.Tablets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A catalog, or a part of one, as it passes from one database to another.
 *
 * @param commit none of its definitions and versions has a later one
 * @param millis when it was taken
 * @param tables in the order of their ids
 */
public record CatalogImage(
    long commit,
    long millis,
    List<Stored> tables,
    List<CatalogObject> objects,
    List<ColumnClaim> claims,
    List<Count> counts,
    List<FormerName> formerNames,
    List<Principal> principals,
    List<Holding> holdings) {
  public static final RecordCodec<CatalogImage> CODEC = RecordCodec.foreign(CatalogImage.class);

  private static final int MAX_SPLITS = 256;

  /**
   * A {@link Table} without its rows.
   *
   * @param splits stored keys at which its tablets meet
   */
  public record Stored(
      List<Definition.Version> versions,
      Definition.@Nullable Drop drop,
      List<byte[]> splits,
      long horizon) {
    public Definition definition() {
      return new Definition(versions, drop);
    }

    public TableSchema schema() {
      return versions.get(versions.size() - 1).schema();
    }

    public long id() {
      return schema().id();
    }

    public boolean isNamed() {
      return !versions.get(0).storage() && versions.get(0).owner() == null;
    }

    public boolean isPurged() {
      return drop != null && drop.purged();
    }

    /** Each that it has had. */
    public Stream<TableName> names() {
      return versions.stream().map(version -> version.schema().name()).distinct();
    }

    /** The counters that it has used. */
    public Stream<Long> identityIds() {
      return versions.stream().flatMap(each -> Counters.of(each.schema())).map(Counters.Source::id);
    }

    /** A table with no rows, which the catalog does not list. */
    public Table unlisted(Catalog catalog) {
      return new Table(definition(), FirstTablets.splitAt(schema(), splits, horizon), catalog);
    }
  }

  /** How many values a sequence or an identity column has given. */
  public record Count(long id, long drawn) {}

  /** An entry of {@link FormerNames}. */
  public record FormerName(long hashHigh, long hashLow, long first, long last) {
    public boolean isOf(TableName name) {
      return Arrays.equals(FormerNames.key(name), new long[] {hashHigh, hashLow});
    }
  }

  /** The tables that may have rows. */
  public List<Stored> withRows() {
    return Lists.filter(
        tables, table -> !table.isPurged() && !MappedTables.isForeign(table.schema()));
  }

  /** All of a catalog, whose tables are these. No DDL may run meanwhile. */
  public static CatalogImage of(Catalog catalog, List<Table> tables, long commit, long millis) {
    List<CatalogObject> objects = catalog.reading(() -> Stream.of(CatalogObject.Kind.values())
        .flatMap(kind -> Stream.concat(
            catalog.objects().list(CatalogObject.GLOBAL, kind, NameSearch.ALL).stream(),
            catalog.objects().listOfTenants(kind).stream()))
        .sorted(Comparator.comparingLong(CatalogObject::id))
        .toList());
    Stream<Long> counters = Stream.concat(
        tables.stream().flatMap(Catalog::identityIds),
        objects.stream().flatMap(Counters::of).map(Counters.Source::id));
    return new CatalogImage(
        commit,
        millis,
        tables.stream()
            .sorted(Comparator.comparingLong(Table::id))
            .map(CatalogImage::stored)
            .toList(),
        objects,
        catalog.reading(() -> tables.stream()
            .flatMap(table -> catalog.objects().claims(table.id()).values().stream())
            .toList()),
        counters
            .distinct()
            .map(id -> new Count(id, catalog.counters().drawn(id)))
            .toList(),
        new FormerNames(catalog.entries()).all(),
        List.copyOf(catalog.accounts().all()),
        CatalogEntries.HOLDING.readAll(catalog.entries()));
  }

  private static Stored stored(Table table) {
    Definition definition = table.definition();
    Tablets tablets = table.tablets();
    List<Key> ends = table.isPurged() || table.isForeign() ? List.of() : tablets.ends();
    int step = 1 + ends.size() / MAX_SPLITS;
    List<byte[]> splits = new ArrayList<>();
    for (int index = step - 1; index < ends.size() - 1; index += step) {
      splits.add(ends.get(index).bytes());
    }
    return new Stored(definition.versions(), definition.drop(), splits, tablets.horizon());
  }
}
