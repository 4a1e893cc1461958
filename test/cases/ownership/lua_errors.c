// A check of an argument may leave by a jump.
#include <lua5.4/lauxlib.h>
#include <pathverify.h>
#include <stdio.h>
PV_RULES(use lua;);
int luaopen_late(lua_State *L) /* expect stdio inconclusive */ { FILE *f = tmpfile(); if (!f) return 0; fseek(f, luaL_checkinteger(L, 1), 0); fclose(f); return 0; }
int luaopen_early(lua_State *L) /* expect stdio verified */ { long n = luaL_checkinteger(L, 1); FILE *f = tmpfile(); if (!f) return 0; fseek(f, n, 0); fclose(f); return 0; }

// Nothing says what a state has that no caller gives.
void pops_a_new_state(void) /* expect lua unproved */ { lua_State *L = luaL_newstate(); if (L) lua_pop(L, 1); }
