// A Windows program that runs the Linux program PROGRAM. Wine can start that, but can neither wait for
// it nor give it pipes, so bridge.sh connects back for each stream and for the exit status.
#include <winsock2.h>

#include <shlwapi.h>
#include <stdio.h>

static SOCKET streams[3];

static DWORD WINAPI forward_input(void* unused) {
    char bytes[4096];
    DWORD count;
    while (ReadFile(GetStdHandle(STD_INPUT_HANDLE), bytes, sizeof bytes, &count, NULL) && count) {
        send(streams[0], bytes, count, 0);
    }
    return shutdown(streams[0], SD_SEND);
}

static DWORD WINAPI forward_output(void* stream) {
    HANDLE to = GetStdHandle(stream == &streams[1] ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
    char bytes[4096];
    DWORD written;
    for (int count; (count = recv(*(SOCKET*)stream, bytes, sizeof bytes, 0)) > 0;) {
        WriteFile(to, bytes, count, &written, NULL);
    }
    return 0;
}

int main(void) {
    WSAStartup(MAKEWORD(2, 2), &(WSADATA){0});
    SOCKET server = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    bind(server, (struct sockaddr*)&address, sizeof address);
    getsockname(server, (struct sockaddr*)&address, &(int){sizeof address});
    listen(server, 4);

    static wchar_t line[32768];
    swprintf(line, ARRAYSIZE(line), L"/bin/bash \"%ls\" %d " PROGRAM " %ls", _wgetenv(L"BRIDGE_SH"),
             ntohs(address.sin_port), PathGetArgsW(GetCommandLineW()));
    if (!CreateProcessW(NULL, line, NULL, NULL, FALSE, 0, NULL, NULL,
                        &(STARTUPINFOW){.cb = sizeof(STARTUPINFOW)}, &(PROCESS_INFORMATION){0})) {
        return 127;
    }
    for (int i = 0; i < 3; i++) {
        streams[i] = accept(server, NULL, NULL);
    }
    CreateThread(NULL, 0, forward_input, NULL, 0, NULL);
    HANDLE errors = CreateThread(NULL, 0, forward_output, &streams[2], 0, NULL);
    forward_output(&streams[1]);
    WaitForSingleObject(errors, INFINITE);

    char status[8] = {0};
    recv(accept(server, NULL, NULL), status, sizeof status - 1, 0);
    return atoi(status);
}
