/** Contract tests. A plugin's test extends a contract and supplies the component under test. */
@NullMarked
package org.ulmus.testkit;

import org.jspecify.annotations.NullMarked;
