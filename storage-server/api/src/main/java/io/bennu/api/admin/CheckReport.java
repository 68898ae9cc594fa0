package io.bennu.api.admin;

import java.util.List;

/**
 * What a check read, and what it found wrong.
 *
 * @param bytes those whose checksums it verified, or that it fetched from a cluster
 * @param problems the first few, each a sentence that names the object and the place
 * @param problemCount all of them
 */
public record CheckReport(
    long tables, long indexes, long rows, long bytes, List<String> problems, long problemCount)
    implements AdminReply {
  public boolean isClean() {
    return problemCount == 0;
  }
}
