package io.bennu.engine.copy;

import io.bennu.api.Lists;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.ChangeCapture;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Generator;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.QueryView;
import io.bennu.api.catalog.Schema;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableView;
import io.bennu.api.copy.Choice;
import io.bennu.api.mapping.MappedTables;
import io.bennu.engine.catalog.CatalogImage;
import io.bennu.engine.catalog.Definition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;

/** The part of a catalog that a {@link Choice} comes to. A table brings all that lies on it. */
final class Selection {
  final List<String> notes = new ArrayList<>();
  final List<String> leftOut = new ArrayList<>();
  private final CatalogImage all;
  private final Choice choice;
  private final Map<Long, CatalogObject> objectsById = new HashMap<>();

  /** The origins of tables, and the ids of objects. */
  private final Set<Long> taken = new HashSet<>();

  private final Set<String> defaults = new HashSet<>();

  /** @param isDraft tells the ids of the tables that are not finished */
  Selection(CatalogImage all, Choice choice, LongPredicate isDraft) {
    this.all = all;
    this.choice = choice;
    Set<TableName> names = new HashSet<>();
    for (CatalogImage.Stored table : newestOfEachOrigin()) {
      TableSchema schema = table.schema();
      if (!isDraft.test(schema.id())) {
        names.add(schema.name());
        if (choice.takes(schema.name())) {
          take(schema);
        }
      }
    }
    for (CatalogObject object : all.objects()) {
      objectsById.put(object.id(), object);
      names.add(object instanceof Schema ? new TableName(object.name().name(), "") : object.name());
    }
    choice.requireAmong(names);
    for (CatalogObject object : all.objects()) {
      boolean chosen = choice.takes(object.name());
      if (!takes(object.id()) && chosen && !choice.isEverything() && !(object instanceof Schema)) {
        leftOut.add(Labels.of(object) + ": it needs something that was not chosen.");
      }
    }
  }

  private Collection<CatalogImage.Stored> newestOfEachOrigin() {
    Map<Long, CatalogImage.Stored> newest = new HashMap<>();
    for (CatalogImage.Stored table : Lists.filter(all.tables(), CatalogImage.Stored::isNamed)) {
      newest.merge(
          table.schema().originId(), table, (one, other) -> end(one) > end(other) ? one : other);
    }
    return newest.values();
  }

  private static long end(CatalogImage.Stored table) {
    return table.drop() == null ? Long.MAX_VALUE : table.drop().commit();
  }

  private void take(TableSchema table) {
    taken.add(table.originId());
    if (MappedTables.isForeign(table)) {
      notes.add("View " + table.name() + " maps an HBase table, whose cells are not copied.");
    }
    for (Column column : table.columns()) {
      if (column.generator() instanceof Generator.Expression given) {
        defaults.add(given.sql().toUpperCase(Locale.ROOT));
      }
    }
  }

  /** Of an object, or of a table by its origin. */
  private boolean takes(long id) {
    CatalogObject object = objectsById.get(id);
    if (object != null && !taken.contains(id) && wants(object)) {
      taken.add(id);
    }
    return taken.contains(id);
  }

  private boolean wants(CatalogObject object) {
    if (object instanceof TableView view) {
      return takes(view.tableId());
    } else if (object instanceof Index index) {
      return takes(index.tableId());
    } else if (object instanceof ChangeCapture capture) {
      return takes(capture.parentId());
    } else if (object instanceof QueryView view) {
      return choice.takes(view.name()) && Lists.all(view.dependencies(), used -> takes(used.id()));
    } else if (object instanceof Schema) {
      return choice.takesSchema(object.name().name());
    }
    // A default names its sequences and functions in its text alone.
    String name = object.name().name().toUpperCase(Locale.ROOT);
    Pattern word =
        Pattern.compile("(?<![\\p{L}\\p{N}_])" + Pattern.quote(name) + "(?![\\p{L}\\p{N}_])");
    return choice.takes(object.name())
        || (object.tenant().isEmpty()
            && defaults.stream().anyMatch(sql -> word.matcher(sql).find()));
  }

  /** Users, roles and grants go only with the whole database. */
  CatalogImage image(boolean withUsers) {
    Set<Long> tableIds = new HashSet<>();
    Set<Long> counters = new HashSet<>(taken);
    List<CatalogImage.Stored> tables = new ArrayList<>();
    for (CatalogImage.Stored table : all.tables()) {
      Definition.Owner owner = table.versions().get(0).owner();
      if (owner != null
          ? tableIds.contains(owner.tableId())
          : taken.contains(table.isNamed() ? table.schema().originId() : table.id())) {
        tables.add(table);
        tableIds.add(table.id());
        table.identityIds().forEach(counters::add);
      }
    }
    boolean accounts = withUsers && choice.isEverything();
    if (withUsers && !accounts && all.principals().size() > 1) {
      notes.add("Users, roles and grants are copied only with the whole database.");
    }
    List<TableName> names =
        tables.stream().flatMap(CatalogImage.Stored::names).distinct().toList();
    return new CatalogImage(
        all.commit(),
        all.millis(),
        tables,
        Lists.filter(all.objects(), object -> taken.contains(object.id())),
        Lists.filter(all.claims(), claim -> taken.contains(claim.tableId())),
        Lists.filter(all.counts(), count -> counters.contains(count.id())),
        Lists.filter(
            all.formerNames(), former -> choice.isEverything() || Lists.any(names, former::isOf)),
        accounts ? all.principals() : List.of(),
        Lists.filter(
            all.holdings(), held -> accounts && (held.id() == 0 || taken.contains(held.id()))));
  }
}
