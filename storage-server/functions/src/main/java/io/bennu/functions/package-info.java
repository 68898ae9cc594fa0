/**
 * The scalar functions: their names, types and code. Start with {@link io.bennu.functions.Library}.
 *
 * <p>Each gives the same value for the same arguments, so a store can run it, index it and check
 * rows with it. Of Calcite, only its runtime classes are used here.
 */
package io.bennu.functions;
