package io.bennu.exec.aggregate;

/** A segment tree of {@link Summary summaries} over blocks of values. */
final class SummaryTree {
  private final int blocks;

  /** Group {@code blocks + b} has block b, and group g below that has groups 2g and 2g + 1. */
  private final Summary nodes;

  /** Adds the values of a block to a group. */
  interface Blocks {
    void add(int block, Summary nodes, int group);
  }

  SummaryTree(Summary empty, int blocks, Blocks values) {
    this.blocks = blocks;
    this.nodes = empty;
    nodes.ensure(2 * blocks);
    for (int block = 0; block < blocks; block++) {
      values.add(block, nodes, blocks + block);
    }
    for (int node = blocks - 1; node > 0; node--) {
      nodes.combine(node, nodes, 2 * node);
      nodes.combine(node, nodes, 2 * node + 1);
    }
  }

  /** Adds the blocks from {@code first} up to {@code end} to a group. */
  void addTo(Summary results, int group, int first, int end) {
    for (int low = blocks + first, high = blocks + end; low < high; low /= 2, high /= 2) {
      if (low % 2 == 1) {
        results.combine(group, nodes, low++);
      }
      if (high % 2 == 1) {
        results.combine(group, nodes, --high);
      }
    }
  }

  long byteSize() {
    return nodes.byteSize();
  }
}
