package io.bennu.bench.client;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * All that one contestant reports.
 *
 * @param product the database's name and version
 * @param timeTravel false if {@link Operation#PAST} holds an ordinary scan, as a yardstick
 * @param failures errors, and wrong answers that the client could tell by itself
 */
public record Outcome(
    String product,
    boolean timeTravel,
    Set<Operation> attempted,
    Map<Operation, Measurement> measurements,
    List<String> failures)
    implements Serializable {}
