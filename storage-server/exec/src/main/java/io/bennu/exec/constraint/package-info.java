/**
 * What makes a store refuse a commit, whatever the store keeps its rows in. Start with
 * {@link io.bennu.exec.constraint.RowChanges}: constraints are judged on the rows as the whole
 * commit leaves them.
 */
package io.bennu.exec.constraint;
