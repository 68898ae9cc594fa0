package io.bennu.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.bench.client.Answer;
import io.bennu.bench.client.Client;
import io.bennu.bench.client.Job;
import io.bennu.bench.client.Journal;
import io.bennu.bench.client.Kind;
import io.bennu.bench.client.Measurement;
import io.bennu.bench.client.Operation;
import io.bennu.bench.client.Order;
import io.bennu.bench.results.Figure;
import io.bennu.bench.results.Status;
import io.bennu.bench.workload.Workload;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The operations, in this JVM. TPC-H has a test of its own, and so do those that need processes.
 */
class WorkloadTest {
  private static final List<Operation> OPERATIONS = Workload.OPERATIONS.stream()
      .filter(operation -> operation.kind() != Kind.TPCH && operation.kind() != Kind.START)
      .filter(operation -> !operation.title().matches("load a CSV file|a tenth.*"))
      .toList();

  @TempDir
  Path dir;

  @Test
  void bennuAndSqliteAgreeOnEveryOperation() throws Exception {
    Map<String, Measurement> bennu = run("bennu", "jdbc:bennu:file:");
    Map<String, Measurement> sqlite = run("sqlite", "jdbc:sqlite:");

    for (Operation operation : OPERATIONS) {
      String title = operation.title();
      List<Figure> figures =
          Referee.judge(operation, Map.of("bennu", bennu.get(title), "sqlite", sqlite.get(title)));
      boolean bennuAlone = operation.kind() == Kind.CELLS || operation.kind() == Kind.OWN;
      assertThat(figures)
          .allMatch(figure -> (bennuAlone && figure.contestant().equals("sqlite"))
              ? figure.status() == Status.UNABLE
              : figure.status() == Status.MEASURED && figure.value() > 0);
    }
  }

  @Test
  void titlesAreUnique() {
    assertThat(Workload.OPERATIONS).extracting(Operation::title).doesNotHaveDuplicates();
  }

  @Test
  void aLoneWrongAnswerCostsOnlyItsOwnFigure() {
    Measurement right = Measurement.of(1, List.of(new Answer(1, 7, List.of())));
    Measurement wrong = Measurement.of(1, List.of(new Answer(1, 8, List.of())));

    assertThat(Referee.judge(OPERATIONS.get(0), Map.of("a", right, "b", wrong, "c", right)))
        .filteredOn(figure -> figure.status() == Status.FAILED)
        .extracting(Figure::contestant)
        .containsExactly("b");
  }

  private Map<String, Measurement> run(String name, String scheme) throws Exception {
    Path folder = Files.createDirectory(dir.resolve(name));
    String url = scheme + folder.resolve("data");
    Job job = new Job(Job.MIN_ROWS, 0, 1, Duration.ofMillis(1), false);
    Set<String> titles = OPERATIONS.stream().map(Operation::title).collect(Collectors.toSet());
    Order order = new Order(
        name,
        Order.Access.EMBEDDED,
        url,
        url,
        folder.toString(),
        List.of(),
        List.of(),
        job,
        titles);
    Client.write(folder.resolve("order"), order);
    Client.run(Workload.SUITES, folder.resolve("order"), folder.resolve("journal"));
    return Journal.read(folder.resolve("journal")).measurements();
  }
}
