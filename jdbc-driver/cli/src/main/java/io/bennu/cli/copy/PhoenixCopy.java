package io.bennu.cli.copy;

import io.bennu.api.Lists;
import io.bennu.api.catalog.RowExpression;
import io.bennu.api.catalog.TableName;
import io.bennu.api.copy.Choice;
import io.bennu.api.error.BennuException;
import io.bennu.cli.Failures;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Rebuilds Phoenix's objects in Bennu. Tables and views are filled and verified under provisional
 * names, and all get their real ones at the end. A failure takes everything back.
 */
final class PhoenixCopy {
  /** The classes of SQLState with which Bennu refuses a definition for what it says. */
  private static final Pattern REFUSED = Pattern.compile("(?!42501)(0A|22|42|54)...");

  private static final List<String> LACKING_OPTIONS =
      List.of("PHOENIX_TTL", "TTL", "AUTO_PARTITION_SEQ", "STREAMING_TOPIC_NAME");

  private record Undo(String tenant, List<String> statements) {}

  private final PhoenixSource source;
  private final PhoenixTarget target;
  private final Report report;
  private final PhoenixDdl ddl = new PhoenixDdl(PhoenixTarget.newSuffix());
  private final PhoenixRows rows;
  private final Set<PhoenixObject> made = new LinkedHashSet<>();
  private final Deque<Undo> undo = new ArrayDeque<>();

  PhoenixCopy(PhoenixSource source, PhoenixTarget target, Report report) {
    this.source = source;
    this.target = target;
    this.report = report;
    this.rows = new PhoenixRows(source, target, ddl, report);
  }

  void run(Choice choice) throws IOException, SQLException {
    PhoenixCatalog catalog = new PhoenixCatalog(source);
    List<PhoenixObject> tables = choose(catalog, choice);
    target.dropLeftovers(Set.copyOf(Lists.map(tables, PhoenixObject::name)));
    target.requireFree(
        tables.stream().flatMap(PhoenixObject::tree).toList(), sequences(catalog, choice));
    try {
      for (PhoenixObject table : tables) {
        copy(table);
      }
      report.requireVerified();
      // Read anew, as values may have been drawn meanwhile.
      List<PhoenixSequence> sequences = sequences(catalog, choice);
      for (PhoenixSequence sequence : sequences) {
        create(sequence);
      }
      reveal(Lists.filter(catalog.schemas(), choice::takesSchema));
      sequences.forEach(sequence -> report.copied("sequence"));
    } catch (IOException | SQLException | RuntimeException e) {
      throw Failures.followedBy(e, takeBack());
    }
  }

  private static List<PhoenixSequence> sequences(PhoenixCatalog catalog, Choice choice)
      throws SQLException {
    return Lists.filter(catalog.sequences(), sequence -> choice.takes(sequence.name()));
  }

  /** The chosen tables. It names whatever else was chosen, and lies on none of them. */
  private List<PhoenixObject> choose(PhoenixCatalog catalog, Choice choice) throws SQLException {
    Set<TableName> names = new HashSet<>();
    catalog.objects().forEach(object -> names.add(object.name()));
    catalog.sequences().forEach(sequence -> names.add(sequence.name()));
    catalog.schemas().forEach(schema -> names.add(new TableName(schema, "")));
    choice.requireAmong(names);
    List<PhoenixObject> tables = new ArrayList<>();
    for (PhoenixObject object : catalog.objects()) {
      PhoenixObject table = object.table();
      if (!choice.takes(object.name())) {
        continue;
      }
      if (object.isTable()) {
        tables.add(object);
      } else if (!table.isTable()) {
        report.leaveOut(object + ": it lies on no table that Phoenix lists.");
      } else if (!choice.takes(table.name())) {
        report.leaveOut(object + ": it lies on " + table + ", which was not chosen.");
      }
    }
    if (choice.isEverything()) {
      for (String function : catalog.functions()) {
        report.leaveOut("function " + function + ": in Bennu, a function is a static method.");
      }
    }
    return tables;
  }

  private void copy(PhoenixObject table) throws IOException, SQLException {
    PhoenixStorage storage = new PhoenixStorage(source, table);
    List<PhoenixStorage.Family> families = storage.families();
    undo.push(new Undo("", PhoenixTarget.discard(ddl.provisional(table))));
    if (keysAreWhole(table) && make(table, () -> List.of(ddl.table(table, families)))) {
      rows.copyColumns(table);
      for (PhoenixObject view : table.tree().filter(PhoenixObject::isView).toList()) {
        if (addsKeyParts(view)) {
          report.leaveOut(view + ": it adds key parts. It has no rows.");
        } else if (make(view, () -> ddl.view(view))) {
          rows.copyColumns(view);
        }
      }
      rows.copyDynamicColumns(table, storage);
      expire(table, families);
      for (PhoenixObject other :
          table.tree().filter(each -> !each.isTable() && !each.isView()).toList()) {
        if (other.isIndex()) {
          make(other, () -> ddl.index(other));
        } else {
          report.leaveOut(other + ": it is not a table, a view or an index.");
        }
      }
    } else {
      table.tree().skip(1).forEach(each -> report.leaveOut(each + ": it lies on " + table + "."));
    }
  }

  private static boolean addsKeyParts(PhoenixObject view) {
    return view.isView() && Lists.any(view.ownColumns(), PhoenixColumn::isKey);
  }

  /** The rows of a view that adds key parts would overwrite each other under the table's key. */
  private boolean keysAreWhole(PhoenixObject table) throws IOException, SQLException {
    for (PhoenixObject view : table.tree().filter(PhoenixCopy::addsKeyParts).toList()) {
      String query = "SELECT 1 FROM " + PhoenixDdl.sql(view.name()) + " LIMIT 1";
      if (!PhoenixRow.readAll(source.connections().of(view.tenant()), query).isEmpty()) {
        report.leaveOut(table + ": it holds rows of " + view + ", which adds key parts.");
        return false;
      }
    }
    return true;
  }

  /** Returns false, and names the object, if Bennu cannot have it. */
  private boolean make(PhoenixObject object, Supplier<List<String>> statements)
      throws IOException, SQLException {
    report.requireGoingOn();
    if (object.hasParent() && !made.contains(object.parent())) {
      report.leaveOut(object + ": it lies on " + object.parent() + ".");
      return false;
    }
    try {
      target.run(object.tenant(), statements.get());
    } catch (SQLException e) {
      if (!REFUSED.matcher(String.valueOf(e.getSQLState())).matches()) {
        throw Failures.followedBy(e, "That was while making " + object + ".");
      }
      report.leaveOut(object + ": " + Failures.describe(e).replace(ddl.suffix(), ""));
      return false;
    }
    made.add(object);
    noteDifferences(object);
    return true;
  }

  private void noteDifferences(PhoenixObject object) {
    if (object.isMapping()) {
      report.note(object.label() + " is a view of an HBase table, and is copied as a table.");
    }
    for (String option : LACKING_OPTIONS) {
      if (!object.row().text(option).matches("0?|NONE|FOREVER")) {
        report.leaveOut("the option " + option + " of " + object + ".");
      }
    }
    for (PhoenixColumn column : Lists.filter(object.listed, PhoenixColumn::losesItsSize)) {
      if (!object.isIndex()) {
        report.note("%s.%s becomes a DECIMAL ARRAY without a scale, as Phoenix enforces none."
            .formatted(object.label(), column.name()));
      }
    }
  }

  private void expire(PhoenixObject table, List<PhoenixStorage.Family> families)
      throws IOException, SQLException {
    if (Lists.any(families, family -> family.keepDeleted().equals("TTL"))) {
      report.leaveOut("the option KEEP_DELETED_CELLS='TTL' of " + table + ".");
    }
    Optional<String> alter = ddl.expiry(table, families);
    if (alter.isPresent()) {
      target.run("", List.of(alter.get()));
      if (!table.isDatedByKey()) {
        report.note("The TTL of " + table.label() + " counts from now for the copied rows.");
      }
    }
  }

  private void create(PhoenixSequence sequence) throws IOException, SQLException {
    String tenant = sequence.row().tenant();
    String name = PhoenixDdl.sql(sequence.name());
    target.run(tenant, List.of(sequence.definition()));
    undo.push(new Undo(tenant, List.of("DROP SEQUENCE " + name)));
    if (sequence.isSpent()) {
      target.run(tenant, List.of("SELECT NEXT VALUE FOR " + name));
    }
  }

  private void reveal(List<String> schemas) throws IOException, SQLException {
    for (PhoenixObject object : made) {
      if (!object.isIndex()) {
        target.run(object.tenant(), List.of(ddl.reveal(object)));
      }
      if (object.isTable()) {
        undo.push(new Undo("", PhoenixTarget.discard(PhoenixDdl.sql(object.name()))));
      }
      report.copied(object.kind());
    }
    for (String schema : schemas) {
      target.run("", List.of("CREATE SCHEMA IF NOT EXISTS " + RowExpression.quoted(schema)));
    }
  }

  /** Returns a sentence on what is left. */
  private String takeBack() throws IOException {
    try {
      for (Undo step : undo) {
        target.run(step.tenant, step.statements);
      }
      return "Nothing was copied.";
    } catch (SQLException | BennuException e) {
      return "Tables whose names end in " + ddl.suffix() + " may be left. The next run drops them.";
    }
  }
}
