package io.bennu.conformance.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.cells.Bytes;
import io.bennu.cells.CellStore;
import io.bennu.cells.CellTable;
import io.bennu.cells.Condition;
import io.bennu.cells.Family;
import io.bennu.cells.Mutation;
import io.bennu.cells.Read;
import io.bennu.conformance.history.RawModel.Address;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/** The history of a raw table, written through the cell API and read through it and through SQL. */
final class RawHistory implements History {
  private static final List<String> ROWS = List.of("a", "b", "c", "d", "e");
  private static final List<String> QUALIFIERS = List.of("x", "y", "z");

  private static final long UNUSED_TIME = 50;

  /** An edit for the product, in words, and for the model. */
  private record Edits(Mutation mutation, List<String> texts, List<Runnable> effects) {}

  private final Run run;
  private final Clock clock;
  private final RawModel model = new RawModel();
  private final List<String> mayExpire;
  private final int spread;

  RawHistory(Run run, Random random) throws SQLException {
    this.run = run;
    this.clock = run.clock;
    spread = 1 + random.nextInt(ROWS.size());
    mayExpire = Rules.FAMILIES.stream().filter(family -> random.nextInt(3) == 0).toList();
    String options = model.rules.setAll(random, Stamp.ALWAYS, mayExpire);
    Family[] families = Rules.FAMILIES.stream().map(this::family).toArray(Family[]::new);
    run.write(new Call("create a raw table with " + options, server -> {
      server.usual().unwrap(CellStore.class).createTable("t", families);
      return List.of();
    }));
  }

  private Family family(String name) {
    Rules.Keep keep = model.rules.keep(name);
    Family family =
        Family.named(name).history(Duration.ofMillis(keep.history())).versions(keep.versions());
    family = keep.deleted() ? family.keepDeleted() : family;
    long ttl = model.rules.cellTtl(name).millis();
    return ttl == Stamp.FOREVER ? family : family.ttl(Duration.ofMillis(ttl));
  }

  @Override
  public void step(Random random) throws SQLException {
    int dice = random.nextInt(100);
    if (dice < 1) {
      run.restart();
    } else if (dice < 4) {
      run.write(
          Call.sql("ALTER TABLE t SET " + model.rules.setAny(random, clock.commit(), mayExpire)));
    } else if (dice < 12) {
      run.compact(random);
      model.compacted();
    } else if (dice < 32) {
      run.pause(random);
    } else if (dice < 35) {
      checkAndMutate(random);
    } else if (dice < 38) {
      increment(random);
    } else if (dice < 70) {
      mutate(random);
    } else {
      read(random);
    }
    model.age(clock.now());
  }

  @Override
  public void finish(Random random) throws SQLException {
    present();
  }

  private static CellTable table(Server server) throws SQLException {
    return server.usual().unwrap(CellStore.class).table("t");
  }

  private Address address(Random random, String row) {
    return new Address(
        row,
        Rules.FAMILIES.get(random.nextInt(Math.min(spread + 1, Rules.FAMILIES.size()))),
        QUALIFIERS.get(random.nextInt(Math.min(spread, QUALIFIERS.size()))));
  }

  private Edits edits(Random random) throws SQLException {
    String row = ROWS.get(random.nextInt(spread));
    Stamp commit = clock.commit();
    Edits edits = new Edits(Mutation.of(row), new ArrayList<>(), new ArrayList<>());
    for (int left = random.nextInt(3) == 0 ? 3 : 1; left > 0; left--) {
      edit(random, address(random, row), commit, edits);
    }
    return edits;
  }

  private void edit(Random random, Address cell, Stamp commit, Edits edits) throws SQLException {
    String value = "v" + random.nextInt(1_000);
    int dice = random.nextInt(20);
    if (dice < 7) {
      edits.mutation.put(cell.family(), cell.qualifier(), value);
      edits.texts.add("put " + cell + " " + value);
      edits.effects.add(() -> model.put(cell, commit.time(), value, commit));
    } else if (dice < 14) {
      long time = random.nextInt(8) == 0 ? random.nextInt(20) : clock.anyTime(random);
      clock.note(Math.max(time, 200));
      edits.mutation.put(cell.family(), cell.qualifier(), time, value);
      edits.texts.add("put " + cell + " @" + time + " " + value);
      edits.effects.add(() -> model.put(cell, time, value, commit));
    } else if (dice < 17) {
      List<String> shown = shown(cell);
      long time = shown.isEmpty() ? UNUSED_TIME : Long.parseLong(part(Run.pick(random, shown), 3));
      edits.mutation.deleteVersion(cell.family(), cell.qualifier(), time);
      edits.texts.add("deleteVersion " + cell + " @" + time);
      edits.effects.add(() -> model.deleteVersion(cell, time, commit));
    } else {
      String prefix;
      if (dice == 17) {
        edits.mutation.deleteColumn(cell.family(), cell.qualifier());
        prefix = cell.toString();
      } else if (dice == 18) {
        edits.mutation.deleteFamily(cell.family());
        prefix = cell.row() + "|" + cell.family();
      } else {
        edits.mutation.deleteRow();
        prefix = cell.row();
      }
      edits.texts.add("delete " + prefix);
      edits.effects.add(() -> model.delete(at -> at.toString().startsWith(prefix), commit));
    }
  }

  private void mutate(Random random) throws SQLException {
    Edits edits = edits(random);
    List<String> time = run.write(new Call(
        edits.texts.toString(), server -> List.of("" + table(server).mutate(edits.mutation))));
    assertThat(time).containsExactly("" + clock.now());
    edits.effects.forEach(Runnable::run);
  }

  private void checkAndMutate(Random random) throws SQLException {
    Edits edits = edits(random);
    Address cell = address(random, edits.mutation.row().toText());
    boolean exists = newest(cell).isPresent();
    Condition condition = Condition.exists(cell.family(), cell.qualifier());
    List<String> done = run.write(new Call(
        "if " + cell + " exists: " + edits.texts,
        server -> List.of("" + table(server).checkAndMutate(condition, edits.mutation))));
    assertThat(done).containsExactly("" + exists);
    if (exists) {
      edits.effects.forEach(Runnable::run);
    }
  }

  private void increment(Random random) throws SQLException {
    Address cell = new Address(ROWS.get(0), Run.pick(random, Rules.FAMILIES), "n");
    long sum = 1 + newest(cell).map(Long::parseLong).orElse(0L);
    List<String> result = run.write(new Call(
        "increment " + cell,
        server -> List.of(
            "" + table(server).increment(Bytes.of(cell.row()), cell.family(), Bytes.of("n"), 1))));
    assertThat(result).containsExactly("" + sum);
    model.put(cell, clock.now(), "" + sum, clock.commit());
  }

  private Optional<String> newest(Address cell) throws SQLException {
    return shown(cell).stream().map(version -> part(version, 4)).findFirst();
  }

  private List<String> shown(Address cell) throws SQLException {
    return present().stream().filter(version -> version.startsWith(cell + "|")).toList();
  }

  private List<String> present() throws SQLException {
    List<String> versions = run.askBoth(
            "raw present", false, get("all versions", Read.all().allVersions()))
        .orElseThrow();
    model.read(Stamp.FOREVER, clock.now()).check(versions);
    return versions;
  }

  /** Checks a read of all versions against the model, and narrower reads against that. */
  private void read(Random random) throws SQLException {
    if (random.nextInt(3) == 0) {
      narrow(random, present(), Stamp.FOREVER);
      return;
    }
    long time = clock.anyTime(random);
    Optional<List<String>> versions = run.askBoth(
        "raw past",
        model.mayRefuse(time),
        get("all versions as of " + time, Read.all().allVersions().asOf(time)));
    if (versions.isPresent()) {
      model.read(time, time).check(versions.get());
      narrow(random, versions.get(), time);
    }
  }

  private void narrow(Random random, List<String> all, long bound) throws SQLException {
    boolean past = bound != Stamp.FOREVER;
    if (random.nextInt(4) == 0) {
      String sql = "SELECT CAST(row_key AS VARCHAR), family, qualifier, timestamp, value"
          + " FROM TABLE(CELLS('t')) WHERE qualifier <> 'n'";
      run.expect(
          "raw cells",
          false,
          past ? Call.atScn(bound + 1, sql) : Call.sql(sql),
          all.stream().filter(version -> !part(version, 2).equals("n")).toList());
      return;
    }
    String from = Run.pick(random, ROWS.subList(0, spread));
    String family = random.nextBoolean() ? "" : Run.pick(random, Rules.FAMILIES);
    String pattern = random.nextBoolean() ? ".*" : "[xz]";
    long max = random.nextBoolean() ? Long.MAX_VALUE : clock.anyTime(random);
    int count = 1 + random.nextInt(2);
    boolean reverse = random.nextBoolean();

    Read read = Read.range(from, null).qualifiers(pattern).between(0, max).versions(count);
    read = past ? read.asOf(bound) : read;
    read = family.isEmpty() ? read : read.family(family);
    read = reverse ? read.reverse() : read;

    Map<List<String>, Integer> counts = new HashMap<>();
    Comparator<String> byRow = Comparator.comparing(version -> part(version, 0));
    List<String> expected = all.stream()
        .filter(version -> part(version, 0).compareTo(from) >= 0
            && part(version, 1).startsWith(family)
            && part(version, 2).matches(pattern)
            && Long.parseLong(part(version, 3)) <= max
            && counts.merge(List.of(version.split("\\|", -1)).subList(0, 3), 1, Integer::sum)
                <= count)
        .sorted(reverse ? byRow.reversed() : byRow)
        .toList();
    assertThat(run.ask("", false, get(read.toString(), read)).orElseThrow()).isEqualTo(expected);
  }

  private static String part(String version, int index) {
    return version.split("\\|", -1)[index];
  }

  private static Call get(String text, Read read) {
    return new Call(
        text,
        server -> table(server).get(read).stream()
            .map(cell -> String.join(
                "|",
                cell.row().toText(),
                cell.family(),
                cell.qualifier().toText(),
                "" + cell.timestamp(),
                cell.qualifier().toText().equals("n")
                    ? "" + cell.value().toLong()
                    : cell.value().toText()))
            .toList());
  }
}
