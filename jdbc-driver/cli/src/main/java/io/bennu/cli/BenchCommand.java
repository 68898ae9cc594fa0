package io.bennu.cli;

import io.bennu.api.error.SqlError;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import java.util.spi.ToolProvider;
import picocli.CommandLine.Command;
import picocli.CommandLine.Unmatched;

/** Hands its arguments to the benchmark, which is kept out of the jar along with the peers. */
@Command(name = "bench", description = "Races Bennu against other databases.")
final class BenchCommand implements Callable<Integer> {
  private final Streams streams;

  @Unmatched
  String[] args = {};

  BenchCommand(Streams streams) {
    this.streams = streams;
  }

  @Override
  public Integer call() {
    String advice = "The benchmark is not in the jar. Run ./bennu bench in a checkout of Bennu.";
    return ToolProvider.findFirst("bennu-bench")
        .orElseThrow(() -> SqlError.UNSUPPORTED.with(advice))
        .run(new PrintWriter(streams.out(), true), streams.err(), args);
  }
}
