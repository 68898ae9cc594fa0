package io.bennu.engine.copy;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Staging;
import io.bennu.api.admin.CopyReply;
import io.bennu.api.admin.CopyRequest;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.CatalogImage;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.Timeline;
import io.bennu.engine.compaction.EngineParts;
import io.bennu.engine.tablet.Tablet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** The source's end of a copy: one state of the database, held while its parts are read. */
public final class Export implements AutoCloseable {
  private final Timeline timeline;
  private final Readers.Pins pins;
  private final Readers.Pin snapshot;
  private final CopyReply.Contents contents;
  private final List<Table> tables = new ArrayList<>();
  private final List<Definition> definitions = new ArrayList<>();
  private int part = -1;
  private @Nullable TableWalk walk;
  private Readers.@Nullable Pin tablets;

  /** No DDL may run meanwhile. */
  public Export(EngineParts engine, CopyRequest.Export request, LongPredicate isDraft) {
    this.timeline = engine.timeline();
    this.pins = engine.readers().newSession();
    try {
      this.snapshot = pins.pinVersions();
      this.contents = list(engine.catalog(), request, isDraft);
    } catch (RuntimeException | Error e) {
      pins.close();
      throw e;
    }
  }

  private CopyReply.Contents list(
      Catalog catalog, CopyRequest.Export request, LongPredicate isDraft) {
    Map<Long, Table> byId = new HashMap<>();
    catalog.reading(() -> List.copyOf(catalog.all())).forEach(each -> byId.put(each.id(), each));
    CatalogImage all =
        CatalogImage.of(catalog, List.copyOf(byId.values()), snapshot.commit(), snapshot.millis());
    Selection selection = new Selection(all, request.choice(), isDraft);
    CatalogImage image = selection.image(request.withUsers());
    Map<Long, String> labels = Labels.ofTables(image);
    List<CopyReply.Part> parts = new ArrayList<>();
    for (CatalogImage.Stored stored : image.withRows()) {
      Table table = requireNonNull(byId.get(stored.id()));
      tables.add(table);
      definitions.add(stored.definition());
      long rows = table.tablets().shared() != null
          ? -1
          : table.tablets().list().stream().mapToLong(Tablet::estimateRows).sum();
      parts.add(new CopyReply.Part(requireNonNull(labels.get(table.id())), rows));
    }
    return new CopyReply.Contents(
        CatalogImage.CODEC.toBytes(image),
        parts,
        Labels.kinds(image),
        selection.notes,
        selection.leftOut);
  }

  public CopyReply.Contents contents() {
    return contents;
  }

  /** As {@link CopyRequest.Read}. */
  public CopyReply read(int wanted) {
    if (wanted == part + 1 && wanted < tables.size() && walk == null) {
      Table table = tables.get(++part);
      tablets = pins.pinTablets(snapshot);
      walk = new TableWalk(
          table, definitions.get(part), table.seenAt(snapshot.commit()), snapshot.millis());
    } else if (wanted != part || walk == null) {
      throw Import.outOfTurn();
    }
    ByteWriter piece = new ByteWriter(1 << 12);
    int rows = 0;
    for (int more; piece.size() < Staging.PIECE_BYTES && (more = walk.step(piece)) >= 0; ) {
      rows += more;
    }
    if (rows > 0) {
      return new CopyReply.Piece(piece.toArray(), rows);
    }
    // A region drops versions while it is being read, once the horizon has passed them.
    timeline.catchUp();
    CopyReply.Whole whole = walk.whole();
    walk = null;
    requireNonNull(tablets).close();
    return whole;
  }

  @Override
  public void close() {
    pins.close();
  }
}
