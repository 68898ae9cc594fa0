package io.bennu.engine.check;

import io.bennu.api.admin.CheckReport;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.compaction.EngineParts;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.LogImage;
import io.bennu.engine.image.Image;
import io.bennu.engine.image.StoredTables;
import io.bennu.engine.shared.Cluster;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Runs every part of a check, in order. */
public final class Checker {
  private final EngineParts engine;
  private final @Nullable Cluster cluster;
  private final Findings findings;

  /** The ids of the tables whose rows would only show the same damage again. */
  private final Set<Long> damaged = new HashSet<>();

  private Checker(EngineParts engine, @Nullable Cluster cluster, BooleanSupplier cancelled) {
    this.engine = engine;
    this.cluster = cluster;
    this.findings = new Findings(cancelled);
  }

  /** Damage is in the report. It throws only if it is cancelled, or cannot go on. */
  public static CheckReport run(
      EngineParts engine, @Nullable Cluster cluster, BooleanSupplier cancelled) {
    Checker checker = new Checker(engine, cluster, cancelled);
    if (cluster == null) {
      checker.findings.attempt("The catalog", checker::checkDisk);
    } else {
      cluster.catchUp();
    }

    checker.checkRows();
    return checker.findings.report();
  }

  private void checkDisk() {
    Set<Long> storedBefore = storedBlobs();
    try (Image image = Image.take(engine)) {
      for (LogImage.Segment segment : image.log().segments()) {
        findings.attempt("The log", () -> findings.bytes += segment.readVerified().length);
      }
      StoredTables tables = new StoredTables(image);
      DiskCheck disk = new DiskCheck(image, tables, findings);
      for (Table table : tables.all()) {
        if (!findings.attempt(tables.describe(table), () -> disk.check(table))) {
          damaged.add(table.id());
        }
      }
      if (damaged.isEmpty()) {
        // A blob that was there before and is there now was there when the image was taken.
        storedBefore.retainAll(storedBlobs());
        disk.findLeaks(storedBefore);
      }
    }
  }

  private Set<Long> storedBlobs() {
    return new HashSet<>(Image.ids(engine.entries().snapshot(Set.of(EntryKind.PART))));
  }

  private void checkRows() {
    engine.catalog().all().stream()
        .filter(table ->
            table.definition().isNamed() && !table.isForeign() && !damaged.contains(table.id()))
        .sorted(Comparator.comparingLong(Table::id))
        .forEach(table -> findings.attempt(
            "Table " + table.name(),
            () -> RowCheck.run(engine, cluster, table, damaged, findings)));
  }
}
