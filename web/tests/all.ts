/** One program, so that the tests share a browser. */
import "./workloads";
import "./timelines";
import "./instructions";
import "./session";
import "./selection";
import "./proofs";
import "./answers";
import "./compare";
import "./disk";
import "./keeping";
import "./finish";
