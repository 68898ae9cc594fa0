package io.bennu.engine.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.TemporalText;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.KeyValueStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * When each name belonged to tables that the catalog has forgotten. Without this, a read of that
 * time would find a later table of the name, and no rows. It lies on the disk only.
 */
record FormerNames(KeyValueStore entries) {
  /** From the first such table's timestamp to the last one's drop, with any gaps. */
  record Span(long first, long last) {
    Span union(Span other) {
      return new Span(Math.min(first, other.first), Math.max(last, other.last));
    }
  }

  /** Adds the edits that note each name of these dropped tables. */
  void add(Collection<Table> tables, Edits edits) {
    Map<TableName, Span> spans = new HashMap<>();
    for (Table table : tables) {
      long end = requireNonNull(table.definition().drop()).timestamp();
      for (Definition.Version version : table.definition().versions()) {
        TableSchema schema = version.schema();
        spans.merge(schema.name(), new Span(schema.timestamp(), end), Span::union);
      }
    }
    spans.forEach((name, span) -> widen(key(name), span, edits));
  }

  void add(CatalogImage.FormerName name, Edits edits) {
    widen(new long[] {name.hashHigh(), name.hashLow()}, new Span(name.first(), name.last()), edits);
  }

  private void widen(long[] key, Span span, Edits edits) {
    Span known = span(key);
    CatalogEntries.FORMER_NAME.put(edits, known == null ? span : span.union(known), key);
  }

  List<CatalogImage.FormerName> all() {
    List<CatalogImage.FormerName> all = new ArrayList<>();
    entries.forEach(EntryKind.FORMER_NAME.prefix(), (key, value) -> {
      Span span = CatalogEntries.FORMER_NAME.codec().fromBytes(value);
      all.add(new CatalogImage.FormerName(
          EntryKind.number(key, 0), EntryKind.number(key, 1), span.first, span.last));
    });
    return all;
  }

  /** Refuses a read with this bound if a forgotten table may have had the name then. */
  void refuseAt(TableName name, long before) {
    Span span = span(key(name));
    if (span != null && span.first < before && before <= span.last) {
      throw gone(name, span, "Choose a later time");
    }
  }

  /** Refuses to bring a table back if a forgotten one had its name. */
  void refuseComeback(TableName name) {
    Span span = span(key(name));
    if (span != null) {
      throw gone(name, span, "It cannot come back");
    }
  }

  private static BennuException gone(TableName name, Span span, String wayOut) {
    return SqlError.SNAPSHOT_TOO_OLD.with(
        "Table %s was dropped or truncated at %s UTC, and its HISTORY has run out since. %s. To keep more, give tables a longer HISTORY."
            .formatted(name, TemporalText.format(Instant.ofEpochMilli(span.last)), wayOut));
  }

  private @Nullable Span span(long[] key) {
    byte[] stored = entries.get(EntryKind.FORMER_NAME.key(key));
    return stored == null ? null : CatalogEntries.FORMER_NAME.codec().fromBytes(stored);
  }

  static long[] key(TableName name) {
    UUID hash = UUID.nameUUIDFromBytes((name.schema() + '\0' + name.name()).getBytes(UTF_8));
    return new long[] {hash.getMostSignificantBits(), hash.getLeastSignificantBits()};
  }
}
