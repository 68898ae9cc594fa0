/**
 * Runs random histories through JDBC and the cell API, and holds every answer to a model that keeps
 * all writes and replays them for each read. Start with
 * {@link io.bennu.conformance.history.HistoryModelTest}. The model ({@code Life},
 * {@code TableModel}, {@code RawModel}, {@code Rules}) uses no code of the product.
 */
package io.bennu.conformance.history;
