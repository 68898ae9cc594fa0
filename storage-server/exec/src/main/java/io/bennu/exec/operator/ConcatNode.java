package io.bennu.exec.operator;

import io.bennu.api.scan.TableScan;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Stage;
import java.util.List;

/** The pieces of each input, one input after another. */
final class ConcatNode implements Node {
  private final List<Node> inputs;

  ConcatNode(List<Node> inputs) {
    this.inputs = inputs;
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    return Stage.concat(
        inputs.stream().map(input -> input.open(run, rowGoal, sieve)).toList());
  }
}
