/** How a table's rows and versions lie in cells. */
package io.bennu.cluster.row;
