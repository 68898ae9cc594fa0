package io.bennu.api.access;

import java.util.List;

/**
 * All the grants that one principal has on one thing, as a store keeps them. In an edit, it may
 * have none.
 *
 * @param id as {@link Securable#id}, so one holding has a table and its families, and one all
 *     schemas
 */
public record Holding(long holderId, long id, List<Grant> grants) {
  public Holding {
    grants = List.copyOf(grants);
  }
}
