// Starts the editor for a map of nodes or for a board of hexes.

import { startBackdrop } from "./backdrop.js";
import { draft, redraw } from "./draft.js";
import { startHexFields } from "./hex_fields.js";
import { startHexPainting } from "./hex_painting.js";
import { startHexView } from "./hex_view.js";
import { startNodeFields } from "./node_fields.js";
import { startNodeImport } from "./node_import.js";
import { startNodeKeys } from "./node_keys.js";
import { startNodePointer } from "./node_pointer.js";
import { startNodeView } from "./node_view.js";
import { byId } from "./page.js";
import { startSaving } from "./saving.js";
import { startToolbar } from "./toolbar.js";
import { keepUnsaved } from "./unsaved.js";

const forHexes = [startHexFields, startHexView, startHexPainting];
const forNodes = [startNodeView, startNodeFields, startNodePointer, startNodeKeys, startNodeImport];

for (const start of draft.board ? forHexes : forNodes) start();
startBackdrop(!draft.board);
startToolbar();
startSaving();
keepUnsaved();
byId("editor").hidden = false;
redraw();
