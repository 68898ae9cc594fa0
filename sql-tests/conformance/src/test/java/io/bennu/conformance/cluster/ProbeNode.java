package io.bennu.conformance.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.bennu.api.error.BennuException;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.Host;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.RegionGone;
import io.bennu.cluster.base.Regions;
import io.bennu.cluster.base.Rewrite;
import io.bennu.cluster.base.RowReader;
import io.bennu.cluster.node.Node;
import io.bennu.cluster.oracle.OracleTiming;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A node that also lets a test call a {@link Region} from another process. A request is words, and
 * so is a reply; each character stands for a byte. It uses only the product's classes, as it is
 * added to a region server's jar.
 */
public final class ProbeNode extends Node {
  /** Stands for {@link Key#MAX}. */
  public static final String MAX = "MAX";

  /** A system property that names the file of a {@link #clock}, to use for the system's. */
  public static final String CLOCK = "probe.clock";

  private static final int PROBE = 0xFF;

  private final Regions regions;
  private final Host host;
  private final CountDownLatch gate = new CountDownLatch(1);
  private volatile @Nullable RowReader held;

  /** The service. */
  public static final class Provider implements Node.Factory {
    @Override
    public Node open(Regions regions, LongSupplier wallMillis, Host host, OracleTiming timing) {
      String file = System.getProperty(CLOCK);
      if (file == null) {
        return new ProbeNode(regions, wallMillis, host, timing);
      }
      ByteBuffer time = clock(Path.of(file));
      return new ProbeNode(regions, () -> time.getLong(0), host, timing);
    }
  }

  ProbeNode(Regions regions, LongSupplier wallMillis, Host host, OracleTiming timing) {
    super(regions, wallMillis, host, timing);
    this.regions = regions;
    this.host = host;
  }

  public static List<String> ask(Regions regions, String table, String row, String... words) {
    return words(regions.call(table, bytes(row), message(List.of(words))));
  }

  /** Epoch milliseconds that processes share, in the first 8 bytes of a file. */
  public static ByteBuffer clock(Path file) {
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      return channel.map(FileChannel.MapMode.READ_WRITE, 0, Long.BYTES);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static byte[] message(List<String> words) {
    ByteWriter out = new ByteWriter(64);
    out.putByte(PROBE);
    out.putCount(words.size());
    words.forEach(word -> out.putBytes(bytes(word)));
    return out.toArray();
  }

  public static List<String> words(byte[] message) {
    return new ByteReader(message, 1, message.length).getList(in -> text(in.getBytes()));
  }

  public static byte[] bytes(String text) {
    return text.getBytes(ISO_8859_1);
  }

  public static Key key(String text) {
    return text.equals(MAX) ? Key.MAX : Key.wrap(bytes(text));
  }

  private static String text(byte[] bytes) {
    return new String(bytes, ISO_8859_1);
  }

  private static String text(Key key) {
    return key.isMax() ? MAX : text(key.bytes());
  }

  @Override
  public byte[] answer(Region region, byte[] request) {
    if (request.length < 2 || (request[0] & 0xFF) != PROBE) {
      return super.answer(region, request);
    }
    List<String> words = words(request);
    try {
      return message(run(region, words.get(0), words.subList(1, words.size())));
    } catch (BennuException e) {
      return message(List.of(e.error().name()));
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private List<String> run(Region region, String verb, List<String> rest)
      throws InterruptedException {
    switch (verb) {
      case "put" -> region.put(cells(rest), false);
      case "force" -> region.put(cells(rest), true);
      case "delete" -> region.delete(cells(rest));
      case "hold" -> {
        held = region.scan(region.range(), false, rest, 0);
        held.next();
      }
      case "open" -> gate.countDown();
      case "report" -> upkeep().report();
      case "sweep" -> upkeep().sweep(true);
      case "throw" -> throw new OutOfMemoryError("as a test asked");
      default -> {
        return query(region, verb, rest);
      }
    }
    return List.of();
  }

  private List<String> query(Region region, String verb, List<String> rest)
      throws InterruptedException {
    return switch (verb) {
      case "range" -> List.of(text(region.range().start()), text(region.range().end()));
      case "size" -> List.of(Long.toString(region.byteSize()));
      case "host" -> List.of(host.secret(), host.caller());
      case "scan" -> scan(region, rest);
      case "resume" -> List.of(resume());
      case "wait" -> List.of(Boolean.toString(gate.await(40, TimeUnit.SECONDS)));
      case "relay" ->
        ask(regions, rest.get(0), rest.get(1), rest.subList(2, rest.size()).toArray(String[]::new));
      default -> throw new IllegalArgumentException(verb);
    };
  }

  /** Each is {@code row/family/qualifier/timestamp/value}. */
  private static List<Cell> cells(List<String> words) {
    return words.stream()
        .map(word -> word.split("/", 5))
        .map(parts -> new Cell(
            bytes(parts[0]), parts[1], bytes(parts[2]), Long.parseLong(parts[3]), bytes(parts[4])))
        .toList();
  }

  /** Takes start, end, whether in reverse, families, least timestamp, and pairs of rows to skip. */
  private static List<String> scan(Region region, List<String> words) {
    List<String> families = List.of(words.get(3).split(","));
    List<String> skips = words.subList(5, words.size());
    List<String> found = new ArrayList<>();
    try (RowReader rows = region.scan(
        new KeyRange(key(words.get(0)), key(words.get(1))),
        Boolean.parseBoolean(words.get(2)),
        families,
        Long.parseLong(words.get(4)))) {
      while (rows.next()) {
        ByteWriter row = new ByteWriter(1);
        rows.appendRow(row);
        String key = text(row.toArray());
        for (int family = 0; family < families.size(); family++) {
          addCells(rows, key + "/" + families.get(family), family, found);
        }
        for (int i = 0; i < skips.size(); i += 2) {
          if (skips.get(i).equals(key)) {
            rows.skipTo(bytes(skips.get(i + 1)));
          }
        }
      }
    }
    return found;
  }

  private static void addCells(RowReader rows, String place, int family, List<String> found) {
    for (int i = 0; i < rows.cellCount(); i++) {
      if (rows.family(i) == family) {
        ByteWriter value = new ByteWriter(1);
        rows.appendValue(i, value);
        found.add(String.join(
            "/", place, text(rows.qualifier(i)), "" + rows.timestamp(i), text(value.toArray())));
      }
    }
  }

  private String resume() {
    try (RowReader rows = held) {
      int count = 0;
      while (rows.next()) {
        count++;
      }
      return count + " more";
    } catch (RegionGone e) {
      return "gone";
    }
  }

  /**
   * In the family R it drops the value "drop", fails if it has met "fail", and replaces "count"
   * with the number of the row's cells.
   */
  @Override
  public @Nullable Rewrite rewrite(Region region, String family, Rewrite.Scope scope) {
    if (!region.table().startsWith("probe")) {
      return super.rewrite(region, family, scope);
    }
    return !family.equals("R") ? null : new Changes();
  }

  private static final class Changes implements Rewrite {
    private boolean failing;

    @Override
    public List<Cell> row(List<Cell> cells) {
      failing |= cells.stream().anyMatch(cell -> is(cell, "fail"));
      byte[] count = bytes("" + cells.size());
      return cells.stream()
          .filter(cell -> !is(cell, "drop"))
          .map(cell -> is(cell, "count")
              ? new Cell(cell.row(), cell.family(), cell.qualifier(), cell.timestamp(), count)
              : cell)
          .toList();
    }

    private static boolean is(Cell cell, String value) {
      return Arrays.equals(cell.value(), bytes(value));
    }

    @Override
    public void finish() {
      if (failing) {
        throw new IllegalStateException("as a test asked");
      }
    }
  }
}
