package io.bennu.conformance.cluster;

import static io.bennu.conformance.cluster.ProbeNode.MAX;
import static io.bennu.conformance.cluster.ProbeNode.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.cluster.base.Regions;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** What {@link Regions} and its regions promise, on servers that run {@link ProbeNode}. */
public abstract class RegionsContract {
  private static final AtomicInteger TABLES = new AtomicInteger();
  private static final String HIGH = "\u00ff";

  protected final String table = "probe_" + TABLES.incrementAndGet();

  protected abstract Regions regions();

  /** Each of these three returns when it is done. */
  protected abstract void split(String row) throws Exception;

  /** Moves the first region to another server. */
  protected abstract void move() throws Exception;

  protected abstract void flush() throws Exception;

  protected void create(String... splits) {
    regions()
        .create(
            table, List.of("A", "B", "R"), Stream.of(splits).map(ProbeNode::key).toList());
  }

  protected List<String> ask(String row, String... words) {
    return ProbeNode.ask(regions(), table, row, words);
  }

  protected void send(String verb, List<String> cells) {
    String[] words = Stream.concat(Stream.of(verb), cells.stream()).toArray(String[]::new);
    assertThat(ask(cells.get(0).split("/", 2)[0], words)).isEmpty();
  }

  protected void put(String... cells) {
    send("put", List.of(cells));
  }

  protected List<String> all() {
    return scan("", MAX, false);
  }

  private List<String> scan(String start, String end, boolean reverse) {
    return ask(start, "scan", start, end, "" + reverse, "A,B,R", "0");
  }

  private String startBelow(String bound) {
    byte[] request = ProbeNode.message(List.of("range"));
    return ProbeNode.words(regions().callBelow(table, key(bound), request)).get(0);
  }

  protected static BennuException fails(SqlError error, ThrowingCallable call) {
    BennuException failure = catchThrowableOfType(BennuException.class, call);
    assertThat(failure).isNotNull();
    assertThat(failure.error()).as(failure.getMessage()).isEqualTo(error);
    return failure;
  }

  @Test
  void aCallReachesTheRegionOfItsRowOrTheOneBelowItsBound() {
    String nearlyC = "b" + HIGH.repeat(40);
    String last = HIGH.repeat(40);
    create("b", nearlyC, "c", "c\0", last);
    assertThat(regions().starts(table))
        .containsExactly(Key.MIN, key("b"), key(nearlyC), key("c"), key("c\0"), key(last));
    assertThat(ask("", "range")).containsExactly("", "b");
    assertThat(ask("b", "range")).containsExactly("b", nearlyC);
    assertThat(ask("c" + "x".repeat(40_000), "range")).containsExactly("c\0", last);
    assertThat(Stream.of("\0", "b", "b\0", "c", "c\0", "c\0\0", last, MAX).map(this::startBelow))
        .containsExactly("", "", "b", nearlyC, "c", "c\0", "c\0", last);
  }

  @Test
  void creatingAgainAddsFamiliesAndDroppingAgainDoesNothing() {
    fails(SqlError.STALE_SCHEMA, () -> ask("", "range"));
    regions().create(table, List.of("A"), List.of());
    put("k/A/q/1/a");
    assertThat(ask("", "scan", "", MAX, "false", "B", "0")).isEmpty();
    create("m");
    put("k/B/q/1/b");
    assertThat(all()).containsExactly("k/A/q/1/a", "k/B/q/1/b");
    assertThat(regions().tables()).contains(table);
    regions().drop(table);
    regions().drop(table);
    assertThat(regions().tables()).doesNotContain(table);
    fails(SqlError.STALE_SCHEMA, () -> ask("", "range"));
    fails(SqlError.STALE_SCHEMA, () -> regions().starts(table));
    create();
    assertThat(all()).isEmpty();
  }

  @Test
  void severalMayCreateAndDropOneTableAtOnce() {
    together(i -> {
      regions().create(table, List.of("A", i % 2 == 0 ? "B" : "R"), List.of());
      put("k" + i + (i % 2 == 0 ? "/B" : "/R") + "/q/1/v");
    });
    assertThat(all()).hasSize(4);
    together(i -> regions().drop(table));
    assertThat(regions().tables()).doesNotContain(table);
  }

  private static void together(IntConsumer work) {
    IntStream.range(0, 4)
        .mapToObj(
            i -> CompletableFuture.runAsync(() -> work.accept(i), task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }

  @Test
  void everyVersionStaysUntilItIsReplacedOrDeleted() throws Exception {
    create();
    put("k/A/p/0/zero", "k/A/q/5/five", "k/A/q/7/seven", "k/A/q/6/six", "k/B//6/");
    flush();
    send("force", List.of("k/A/q/7/again"));
    send("delete", List.of("k/A/q/6/"));
    List<String> left = List.of("k/A/p/0/zero", "k/A/q/7/again", "k/A/q/5/five", "k/B//6/");
    assertThat(all()).isEqualTo(left);
    flush();
    assertThat(all()).isEqualTo(left);
    regions().compact(table, "A");
    assertThat(all()).isEqualTo(left);
    assertThat(ask("", "scan", "", MAX, "false", "B,Z,A", "6"))
        .containsExactly("k/B//6/", "k/A/q/7/again");
    assertThat(Long.parseLong(ask("", "size").get(0))).isPositive();
  }

  @Test
  void scansGiveTheirRangeInEitherOrderAndSkip() throws Exception {
    create();
    Random random = new Random(1);
    TreeMap<String, String> model = new TreeMap<>();
    for (int round = 0; round < 3; round++) {
      List<String> cells = new ArrayList<>();
      for (int i = 0; i < 400; i++) {
        String row = randomRow(random);
        cells.add(row + "/A/q/1/" + "v".repeat(random.nextInt(3000)));
        model.put(row, cells.get(i));
      }
      send("put", cells);
      if (round < 2) {
        flush();
      }
    }
    for (int i = 0; i < 60; i++) {
      String start = i % 7 == 0 ? "" : randomRow(random);
      String end = i % 3 == 0 ? start + "\0" : start + randomRow(random) + HIGH;
      var rows = i % 5 == 0 ? model.tailMap(start, true) : model.subMap(start, true, end, false);
      end = i % 5 == 0 ? MAX : end;
      assertThat(scan(start, end, false)).isEqualTo(List.copyOf(rows.values()));
      assertThat(scan(start, end, true))
          .isEqualTo(List.copyOf(rows.descendingMap().values()));
    }
    List<String> words = new ArrayList<>(List.of("scan", "", MAX, "false", "A", "0"));
    List<String> expected = new ArrayList<>();
    for (String row = model.firstKey(); row != null; ) {
      expected.add(model.get(row));
      String target = row + "\0";
      if (random.nextInt(8) == 0) {
        target = model.tailMap(row).keySet().stream()
            .skip(1 + random.nextInt(30))
            .findFirst()
            .orElse(HIGH.repeat(9));
        target += random.nextBoolean() ? "" : "\0";
        words.addAll(List.of(row, target));
      }
      row = model.ceilingKey(target);
    }
    assertThat(ask("", words.toArray(String[]::new))).isEqualTo(expected);
  }

  private static String randomRow(Random random) {
    char[] row = new char[1 + random.nextInt(6)];
    for (int i = 0; i < row.length; i++) {
      row[i] = ("\0\1a" + HIGH).charAt(random.nextInt(4));
    }
    return new String(row);
  }

  @Test
  void theLongestKeysFitAndBoundsMayBeLonger() throws Exception {
    String row = "k".repeat(32_000);
    create(row);
    put(row + "/A/q/1/v");
    flush();
    String beyond = row + "x".repeat(9000);
    for (boolean reverse : List.of(false, true)) {
      assertThat(scan(row, beyond, reverse)).containsExactly(row + "/A/q/1/v");
      assertThat(scan(beyond, MAX, reverse)).isEmpty();
    }
  }

  @Test
  void aRewriteSeesWholeRowsAndDeletedCellsStayDeleted() throws Exception {
    create();
    send("put", IntStream.range(0, 50).mapToObj(i -> "k/R/q/" + i + "/drop").toList());
    put("k/R/q/99/count", "k/R/r/1/gone", "m/R/q/1/drop", "m/A/q/1/drop");
    flush();
    assertThat(all()).containsExactly("k/R/q/99/52", "k/R/r/1/gone", "m/A/q/1/drop");
    send("delete", List.of("k/R/r/1/"));
    put("k/R/s/1/kept");
    flush();
    assertThat(all()).containsExactly("k/R/q/99/52", "k/R/s/1/kept", "m/A/q/1/drop");
  }

  @Test
  void compactingPassesEveryRegionThroughARewrite() {
    create("m");
    put("a/R/q/1/count", "b/R/q/1/drop");
    put("x/R/q/1/count", "y/R/q/1/drop");
    regions().compact(table, "R");
    assertThat(scan("", "m", false)).containsExactly("a/R/q/1/1");
    assertThat(scan("m", MAX, false)).containsExactly("x/R/q/1/1");
  }

  @Test
  void callsFollowASplitAndAMoveWhichNoOpenReaderHoldsUp() throws Exception {
    create();
    put("a/A/q/1/v", "b/A/q/1/v", "m/A/q/1/v", "z/A/q/1/v");
    ask("", "hold", "A");
    assertThat(ask("", "resume")).containsExactly("3 more");
    ask("", "hold", "A");
    split("m");
    assertThat(ask("z", "range")).containsExactly("m", MAX);
    assertThat(scan("m", MAX, true)).containsExactly("z/A/q/1/v", "m/A/q/1/v");
    move();
    assertThat(scan("", "m", false)).containsExactly("a/A/q/1/v", "b/A/q/1/v");
  }

  @Test
  void serversCallEachOtherAndShareOneSecret() throws Exception {
    create("m");
    List<String> host = ask("", "host");
    assertThat(host.get(0)).hasSizeGreaterThan(30);
    for (int round = 0; round < 2; round++) {
      assertThat(ask("", "relay", table, "x", "range")).containsExactly("m", MAX);
      assertThat(ask("", "host")).isEqualTo(host);
      move();
    }
  }
}
