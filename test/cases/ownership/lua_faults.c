// Each reaches below the bottom of the stack, or above its room.
#include <lua5.4/lauxlib.h>
#include <pathverify.h>
PV_RULES(use lua;);
int luaopen_1(lua_State *L) /* expect lua unproved */ { lua_settop(L, 0); lua_pushnil(L); lua_remove(L, -1); return 1; }
int luaopen_2(lua_State *L) /* expect lua unproved */ { lua_settop(L, 0); lua_pushnil(L); lua_replace(L, 1); return 1; }
int luaopen_3(lua_State *L) /* expect lua unproved */ { lua_settop(L, 0); luaL_getmetatable(L, "x"); lua_setmetatable(L, -2); return 0; }
int luaopen_4(lua_State *L) /* expect lua unproved */ { lua_settop(L, 0); luaL_Buffer b; luaL_buffinit(L, &b); luaL_pushresult(&b); return 2; }
int luaopen_5(lua_State *L) /* expect lua unproved */ { lua_settop(L, 0); lua_pushnil(L); lua_pcall(L, 0, 2, 0); return 2; }
int luaopen_6(lua_State *L) /* expect lua unproved */ { lua_settop(L, 0); lua_pushnil(L); lua_compare(L, -1, -2, 0); return 0; }
int luaopen_7(lua_State *L) /* expect lua unproved */ { lua_settop(L, 0); luaL_checkinteger(L, -1); return 0; }
int luaopen_8(lua_State *L) /* expect lua unproved */ { lua_settop(L, 0); lua_pushnil(L); lua_rawlen(L, -2); return 0; }
int luaopen_9(lua_State *L) /* expect lua unproved */ { lua_settop(L, 0); lua_pushnil(L); lua_len(L, -2); return 0; }
int luaopen_10(lua_State *L) /* expect lua unproved */ { lua_settop(L, 0); lua_pushnil(L); lua_copy(L, -2, -1); return 0; }
int luaopen_11(lua_State *L) /* expect lua unproved */ { lua_settop(L, 0); lua_pushnil(L); return lua_yield(L, 2); }
int luaopen_12(lua_State *L) /* expect lua unproved */ { lua_settop(L, 0); luaL_setmetatable(L, "x"); return 0; }
int luaopen_13(lua_State *L) /* expect lua unproved */ { lua_settop(L, 0); lua_pushnil(L); luaL_ref(L, -2); return 0; }
int luaopen_14(lua_State *L) /* expect lua unproved */ { lua_settop(L, 0); lua_pushnil(L); lua_dump(L, 0, 0, 0); lua_pop(L, 1); lua_dump(L, 0, 0, 0); return 0; }
int luaopen_15(lua_State *L) /* expect lua unproved */ { lua_settop(L, 0); luaL_setfuncs(L, 0, 0); return 0; }
int luaopen_16(lua_State *L) /* expect lua unproved */ { lua_settop(L, 19); lua_settop(L, 25); lua_pushnil(L); return 0; }
